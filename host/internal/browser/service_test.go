package browser_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// serve starts the service on a free port, and returns the address of its page.
func (w *workshop) serve(t *testing.T, rules string) string {
	cmd := w.command("serve", "--rules", rules, "--listen", "127.0.0.1:0", "--watch", "50ms")
	log, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(lines.Text()); address != "" {
			go io.Copy(io.Discard, log) //nolint:errcheck // it only keeps the pipe from filling
			return "http://" + address + "/"
		}
		t.Log(lines.Text())
	}
	t.Fatal("the service did not start")
	return ""
}

// serviceExplains wants each point of explain's answer on the page, with and without a fixed column.
func (w *workshop) serviceExplains(t *testing.T) {
	tab := w.open(t, w.serve(t, loans(t, "policy.yaml")))
	tab.enter(t, applicant)
	args := []string{"explain", "--rules", loans(t, "policy.yaml")}
	for column, text := range applicant {
		args = append(args, column+"="+text)
	}
	compare := func(args ...string) {
		points := regexp.MustCompile(`(?m)^  - (.*)$|^(Wh.*):$|^Track record: (.*)$`).FindAllStringSubmatch(w.output(t, args...), -1)
		if len(points) < 6 {
			t.Fatalf("explain gives only %q", points)
		}
		for _, point := range points {
			tab.await(t, "#answer", strings.Join(point[1:], ""))
		}
	}
	compare(args...)
	tab.wantText(t, `[aria-current="true"]`, "high-debt")
	must(t, chromedp.Do(tab.ctx, chromedp.Click(chromedp.CSS(`[aria-label="Keep debt_ratio fixed"]`))))
	compare(append(args, "--fixed", "debt_ratio")...)
	tab.wantSound(t)
}

func (w *workshop) serviceFollowsFile(t *testing.T) {
	original, err := os.ReadFile(loans(t, "policy.yaml"))
	must(t, err)
	w.save(t, "live.yaml", string(original))
	tab := w.open(t, w.serve(t, "live.yaml"))
	tab.enter(t, applicant)
	// edit saves the file, and presses Decide until the page tells of it.
	edit := func(from, to, want string) {
		t.Helper()
		w.save(t, "live.yaml", strings.Replace(string(original), from, to, 1))
		press := fmt.Sprintf(`document.querySelector("#answer").textContent.includes(%q) || document.querySelector("button").click() || false`, want)
		for range 200 {
			if told, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](press)); told {
				break
			}
			time.Sleep(100 * time.Millisecond)
		}
		tab.wantText(t, "#answer", want)
		tab.wantEntries(t, applicant)
	}
	edit("credit_score < 550", "credit_scor < 550", `"credit_scor"`)
	tab.wantText(t, "#answer", "the last good rules decide")
	tab.wantText(t, "#rule", "high-debt")

	edit("credit_score < 550", "credit_score < 650", "declined by rule poor-credit")
	tab.wantText(t, "#rules", "credit_score is under 650")

	edit("credit_score < 550", "age < 21", "now also need age")
	tab.wantText(t, "#decision", "(absent)")
}
