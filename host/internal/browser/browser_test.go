// Package browser_test opens the report and the service's page, as the real
// binary makes them, in headless Chromium.
package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/neurorule/nrhost/host/internal/testrig"
)

// A workshop has the binary, a folder for its files, and a browser.
type workshop struct {
	nrhost, dir string
	browser     context.Context
}

func TestPages(t *testing.T) {
	w := &workshop{browser: startBrowser(t), dir: t.TempDir()}
	w.nrhost = filepath.Join(w.dir, "nrhost.exe")
	if output, err := exec.Command("go", "build", "-o", w.nrhost, "../../nrhost").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Run("forms keep text as text", w.formsKeepText)
	t.Run("forms read typed values as explain does", w.formsReadAsExplain)
	t.Run("forms take typing", w.formsTakeTyping)
	t.Run("forms keep their record after Back", w.formsSurviveBack)
	t.Run("report reads every spelling of a number", w.reportReadsNumbers)
	t.Run("report decides as the rules do", w.reportDecides)
	t.Run("forms work out formulas, dates and points", w.formsScore)
	t.Run("report gives the reasons of explain for a score", w.reportGivesReasons)
	t.Run("report leads with the figures of generate", w.reportLeadsAsGenerate)
	t.Run("report warns at the top", w.reportWarns)
	t.Run("report calls no weight a row", w.reportNamesWeights)
	t.Run("report draws a legible network", w.reportDrawsNetwork)
	t.Run("report fits the matrix on a phone", w.reportFitsMatrix)
	t.Run("report draws columns truly", w.reportDrawsColumns)
	t.Run("report shows a scorecard and its ranking", w.reportRanks)
	t.Run("report counts the rows learned from", w.checkTrainingRowCount)
	t.Run("report names miscalibrated rules", w.checkCalibrationCaption)
	t.Run("report counts formulas in the size chart", w.checkSizeChartCountsFormulas)
	t.Run("report fits the matrix on a desktop", w.checkMatrixFitsDesktop)
	t.Run("report shows cut-offs and the evidence for points", w.checkCutoffsAndReview)
	t.Run("report shows drift", w.checkDriftSection)
	t.Run("scorecards show the items' reasons", w.checkCardShowsReasons)
	t.Run("forms add up a scaled score", w.checkScaledCard)
	t.Run("forms say when a missing value decided", w.checkMissingValueNote)
	t.Run("report prints", w.reportPrints)
	t.Run("service gives all that explain gives", w.serviceExplains)
	t.Run("service follows its rule file", w.serviceFollowsFile)
	t.Run("the watch sees trouble", w.watchSeesTrouble)
}

func startBrowser(t *testing.T) context.Context {
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, _ = exec.LookPath(name)
		if path != "" {
			break
		}
	}
	if path == "" {
		testrig.Absent(t, "Chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root without
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	must(t, chromedp.Do(browser))
	return browser
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *workshop) save(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o644))
}

func (w *workshop) command(args ...string) *exec.Cmd {
	cmd := exec.Command(w.nrhost, args...)
	cmd.Dir = w.dir
	return cmd
}

// output runs a command that must succeed.
func (w *workshop) output(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := w.command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(output)
}

// A tab shows one page, and notes every dialog, error and request for anything else.
type tab struct {
	ctx     context.Context
	mutex   sync.Mutex
	trouble []string
}

func (w *workshop) open(t *testing.T, url string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(w.browser)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	t.Cleanup(cancel)
	tab := &tab{ctx: ctx}
	must(t, chromedp.Listen(ctx, func(event any) {
		tab.mutex.Lock()
		defer tab.mutex.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if to := event.Request.URL; to != url && !strings.HasPrefix(to, "data:") {
				tab.trouble = append(tab.trouble, "a request for "+to)
			}
		case *page.EventJavascriptDialogOpening:
			tab.trouble = append(tab.trouble, "a dialog")
			go chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) //nolint:errcheck // the dialog is already noted
		case *runtime.EventExceptionThrown:
			tab.trouble = append(tab.trouble, "an exception: "+event.ExceptionDetails.Text)
		case *log.EventEntryAdded: // such as what the page's policy has blocked
			tab.trouble = append(tab.trouble, "a complaint: "+event.Entry.Text)
		}
	}))
	must(t, chromedp.Do(ctx, chromedp.Navigate(url)))
	return tab
}

func (tab *tab) troubles() string {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	return strings.Join(tab.trouble, "\n")
}

// call runs a JavaScript function in the page.
func call[T any](t *testing.T, tab *tab, function string, argument any) T {
	t.Helper()
	encoded, err := json.Marshal(argument)
	must(t, err)
	result, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(%s)", function, encoded), chromedp.EvalAwaitPromise))
	must(t, err)
	return result
}

func (tab *tab) wantText(t *testing.T, selector, want string) {
	t.Helper()
	if got := call[string](t, tab, `s => document.querySelector(s)?.textContent ?? "(absent)"`, selector); !strings.Contains(got, want) {
		t.Errorf("%s says %.300q, want %q", selector, got, want)
	}
}

// await waits for some text, even across a reload.
func (tab *tab) await(t *testing.T, selector, want string) {
	t.Helper()
	expression := fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q) ?? false`, selector, want)
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if found, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](expression)); found {
			return
		}
	}
	tab.wantText(t, selector, want)
}

// wantSound checks for trouble, for markup that came from data, and that the
// page fits a phone.
func (tab *tab) wantSound(t *testing.T) {
	t.Helper()
	const scripts = 2 // the form's, and its data
	if got := call[int](t, tab, `s => document.querySelectorAll(s).length`, "script, img"); got != scripts {
		t.Errorf("the page has %d scripts and images, want %d", got, scripts)
	}
	must(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(360, 700)))
	if width := call[int](t, tab, `() => document.documentElement.scrollWidth`, nil); width > 360 {
		t.Errorf("the page is %d pixels wide on a screen of 360", width)
	}
	if trouble := tab.troubles(); trouble != "" {
		t.Error(trouble)
	}
}

func (w *workshop) watchSeesTrouble(t *testing.T) {
	w.save(t, "bad.html", `<img src="absent.png"><script>alert(1); absent()</script>`)
	tab := w.open(t, w.fileURL("bad.html"))
	for _, want := range []string{"a request", "a dialog", "an exception", "a complaint"} {
		if !strings.Contains(tab.troubles(), want) {
			t.Errorf("%s was not seen in:\n%s", want, tab.troubles())
		}
	}
}

func (w *workshop) read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(w.dir, name))
	must(t, err)
	return string(text)
}
