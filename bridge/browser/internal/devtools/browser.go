package devtools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/gofrs/flock"

	"github.com/pi-easel/pi-easel/bridge/internal/tail"
	"github.com/pi-easel/pi-easel/bridge/process"
)

const (
	startTimeout = 30 * time.Second
	// closeTimeout is how long a browser has to write its profile before it is killed.
	closeTimeout = 3 * time.Second
	// restartPause lets the browser of a host that was killed leave the profile.
	restartPause = time.Second
	// maxProfiles is how many sidecars can use one folder of profiles at once.
	maxProfiles = 8
)

var flags = []string{
	"--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check", "--mute-audio",
	// The browser makes no traffic of its own, and asks for no keychain.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad", "--disable-extensions",
	"--disable-default-apps", "--disable-features=Translate,MediaRouter,OptimizationHints", "--password-store=basic", "--use-mock-keychain",
	// No tab is in front, and each must run as if it were.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-dev-shm-usage",
}

// Browser is a running browser without a window. It ends by itself when its pipe closes, so also if we are killed.
type Browser struct {
	Session
	// Dir is its profile's folder.
	Dir     string
	Version string
	lock    *flock.Flock
	exited  chan struct{}
}

// Start runs a browser on the first profile in a folder that no other sidecar is using.
func Start(ctx context.Context, program, profiles string, more ...string) (*Browser, error) {
	dir, lock, err := lockProfile(profiles)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(flags, more, []string{"--user-data-dir=" + dir})
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("it did not answer within %v", startTimeout))
	defer cancel()
	b, err := launch(ctx, program, args)
	if errors.Is(err, ErrEnded) {
		time.Sleep(restartPause)
		b, err = launch(ctx, program, args)
	}
	if err != nil {
		_ = lock.Close()
		return nil, fmt.Errorf("%s did not start: %w", program, err)
	}
	b.Dir, b.lock = dir, lock
	return b, nil
}

func lockProfile(profiles string) (dir string, lock *flock.Flock, err error) {
	if err := os.MkdirAll(profiles, 0o700); err != nil {
		return "", nil, err
	}
	for n := 1; n <= maxProfiles; n++ {
		dir = filepath.Join(profiles, strconv.Itoa(n))
		lock = flock.New(dir + ".lock")
		if locked, err := lock.TryLock(); locked || err != nil {
			return dir, lock, err
		}
	}
	return "", nil, fmt.Errorf("%d other sidecars are running a browser in %s", maxProfiles, profiles)
}

func launch(ctx context.Context, program string, args []string) (*Browser, error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirCommands.Close()
	messages, theirMessages, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commands.Close())
	}
	defer theirMessages.Close()
	c := newConn(commands, messages)

	output := &tail.Buffer{}
	running, kill := context.WithCancel(context.Background())
	cmd := process.Command(running, program, args...)
	cmd.Stderr, cmd.WaitDelay = output, time.Second
	process.Detach(cmd)
	passPipes(cmd, theirCommands, theirMessages)
	context.AfterFunc(c.ended, func() { time.AfterFunc(closeTimeout, kill) })
	if err := cmd.Start(); err != nil {
		c.end()
		return nil, err
	}
	b := &Browser{Session: Session{conn: c}, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // how it ended makes no difference
		c.end()
		close(b.exited)
	}()
	version, err := Call(ctx, b.Session, browser.GetVersion, cdp.Empty{})
	if err != nil {
		b.stop()
		return nil, fmt.Errorf("%w. %s", err, output)
	}
	b.Version = version.Product
	return b, nil
}

// Ended is done once the browser has crashed or is being closed.
func (b *Browser) Ended() context.Context { return b.conn.ended }

// Close returns once the browser has exited, and its profile is free. Call it also after a crash.
func (b *Browser) Close() {
	b.stop()
	_ = b.lock.Close()
}

func (b *Browser) stop() {
	b.conn.end()
	<-b.exited
}
