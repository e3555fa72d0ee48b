package safefile_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/neurorule/nrhost/host/internal/safefile"
)

// With a mishap named, the test binary writes "out" and prints the error.
func TestMain(m *testing.M) {
	mishap := os.Getenv("SAFEFILE_MISHAP")
	switch mishap {
	case "":
		os.Exit(m.Run())
	case "no room":
		signal.Ignore(syscall.SIGXFSZ)
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100})
	case "ordinary user":
		// Root overrides modes by a capability, which this thread gives up.
		runtime.LockOSThread()
		_ = unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &make([]unix.CapUserData, 2)[0])
	}
	fmt.Print(safefile.Write("out", func(w io.Writer) error {
		fmt.Fprint(w, strings.Repeat("new", 1000)) // overlooks the error
		if mishap == "kill" {
			return syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		return nil
	}))
}

func mishap(name string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe")
	cmd.Env = append(os.Environ(), "SAFEFILE_MISHAP="+name)
	return cmd
}

func wantMishap(t *testing.T, name, want string) {
	t.Helper()
	cmd := mishap(name)
	if got, err := cmd.Output(); string(got) != want || cmd.ProcessState == nil {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	wantOnly(t, "old")
}

func TestFullDisk(t *testing.T) {
	inFolder(t)
	wantMishap(t, "no room", "cannot write out: file too large")
	wantError(t, safefile.WriteBytes("/dev/full", []byte("x")), "cannot write /dev/full: no space left on device")
}

func TestReadOnlyFolderOrFile(t *testing.T) {
	for path, mode := range map[string]os.FileMode{".": 0o555, "out": 0o444} {
		inFolder(t)
		must(t, os.Chmod(path, mode))
		wantMishap(t, "ordinary user", "cannot write out: permission denied")
		must(t, os.Chmod(path, 0o755))
	}
}

func TestKillInMidWrite(t *testing.T) {
	inFolder(t)
	if out, err := mishap("kill").Output(); err == nil {
		t.Errorf("the writer lived, and said %q", out)
	}
	wantText(t, "out", "old")
}

func TestModes(t *testing.T) {
	inFolder(t)
	defer syscall.Umask(syscall.Umask(0o027))
	must(t, os.Chmod("out", 0o606))
	for path, want := range map[string]os.FileMode{"out": 0o606, "new": 0o640} {
		must(t, safefile.WriteBytes(path, nil))
		if info, err := os.Stat(path); err != nil || info.Mode() != want {
			t.Errorf("%s: got %v, %v, want %v", path, info, err, want)
		}
	}
}

func TestLinksStayLinks(t *testing.T) {
	inFolder(t)
	must(t, os.Mkdir("sub", 0o755))
	for link, target := range map[string]string{"sub/link": "../out", "chain": "sub/link", "dangling": "sub/new", "loop": "loop"} {
		must(t, os.Symlink(target, link))
	}
	for link, target := range map[string]string{"chain": "out", "dangling": "sub/new"} {
		must(t, safefile.WriteBytes(link, []byte(link)))
		wantText(t, target, link)
		_, err := os.Readlink(link)
		must(t, err)
	}
	wantError(t, safefile.WriteBytes("loop", nil), "cannot write loop: too many levels of symbolic links")
}

func TestPipesAndDescriptorsAreWrittenDirectly(t *testing.T) {
	inFolder(t)
	must(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error)
	go func() { written <- safefile.WriteBytes("pipe", []byte("through")) }()
	wantText(t, "pipe", "through")
	must(t, <-written)

	log, err := os.OpenFile("out", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer log.Close()
	must(t, safefile.WriteBytes(fmt.Sprintf("/dev/fd/%d", log.Fd()), []byte(" and new")))
	wantText(t, "out", "old and new")
}
