package steps

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
	"github.com/pi-easel/pi-easel/bridge/loopback"
)

const (
	// loadTimeout allows for a dev server that compiles a page when it is first asked for.
	loadTimeout = time.Minute
	// requestTimeout is how long a request is waited for. One that takes longer may be a poll, which never ends.
	requestTimeout = 2 * time.Second
)

// Tab is what steps act on.
type Tab interface {
	// Page is the one in front, which changes as the app opens and closes tabs. It fails once the tab has ended.
	Page() (*webpage.Page, error)
	// Goto loads an address, which may be relative. An empty one is that of the app's first page.
	Goto(ctx context.Context, address string) error
	Resize(width, height int)
}

// Runner performs the steps of one run. It is not safe for concurrent use.
type Runner struct {
	tab   Tab
	began time.Time
	// lastID is the highest id that an element has got. No id is given twice, so one from an earlier page matches nothing.
	lastID *int
}

// NewRunner begins a run. The runs of one tab must share lastID.
func NewRunner(tab Tab, lastID *int) *Runner {
	return &Runner{tab: tab, began: time.Now(), lastID: lastID}
}

// Perform returns once the step is done, and any page that it has led to has loaded.
func (r *Runner) Perform(ctx context.Context, step Step) error {
	act, err := parse(step)
	if err != nil {
		return err
	}
	// A step may close the tab that it acts in, as a login's last click does.
	if err := act(ctx, r); err != nil && !errors.Is(err, webpage.ErrClosed) {
		return err
	}
	// What the page has put off to its next task, such as submitting a form, begins now.
	if err := r.askPage(ctx, "nextTask"); err != nil {
		return err
	}
	return r.awaitLoad(ctx)
}

// AwaitPage returns once the page in front has loaded, and has the code that it has asked for since an edit.
func (r *Runner) AwaitPage(ctx context.Context, editedAt time.Time) error {
	if r.awaitRequestsSince(ctx, editedAt) {
		if err := r.askPage(ctx, "rest"); err != nil {
			return err
		}
	}
	return r.awaitLoad(ctx)
}

// awaitLoad returns once the page in front has its document.
func (r *Runner) awaitLoad(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, loadTimeout, fmt.Errorf("the page did not load within %v", loadTimeout))
	defer cancel()
	for {
		page, err := r.tab.Page()
		if err != nil || !page.IsLoading() {
			return err
		}
		if err := webpage.Pause(ctx, webpage.PollInterval); err != nil {
			return err
		}
	}
}

// awaitRequests is for those that the run has caused.
func (r *Runner) awaitRequests(ctx context.Context) bool { return r.awaitRequestsSince(ctx, r.began) }

// awaitRequestsSince returns once they are answered, or have taken too long. It reports whether there were any.
func (r *Runner) awaitRequestsSince(ctx context.Context, earliest time.Time) (waited bool) {
	for began := time.Now(); time.Since(began) < requestTimeout; waited = true {
		page, err := r.tab.Page()
		since := time.Now().Add(-min(requestTimeout, time.Since(earliest)))
		if err != nil || len(page.Awaited(since)) == 0 || webpage.Pause(ctx, webpage.PollInterval) != nil {
			return waited
		}
	}
	return waited
}

// Settle waits for what the steps have set going. It returns the requests that have still not been answered.
func (r *Runner) Settle(ctx context.Context) ([]webpage.Request, error) {
	const maxRounds = 3 // an answer may cause a further request
	r.awaitRequests(ctx)
	for range maxRounds {
		if err := r.askPage(ctx, "rest"); err != nil {
			return nil, err
		}
		if err := r.awaitLoad(ctx); err != nil {
			return nil, err
		}
		if !r.awaitRequests(ctx) {
			break
		}
	}
	page, err := r.tab.Page()
	if err != nil {
		return nil, err
	}
	return page.Awaited(r.began), nil
}

// errNotLocal means that the page in front is none that the agent may use.
type errNotLocal struct{ state webpage.State }

func (e errNotLocal) Error() string {
	address, err := url.Parse(e.state.URL)
	switch {
	case e.state.Unreachable && loopback.IsURL(e.state.URL):
		return e.state.URL + " did not load"
	case err != nil || address.Host == "" || loopback.IsURL(e.state.URL):
		return "the tab shows no page of the app; goto loads one"
	}
	return fmt.Sprintf("the user has taken the tab to %s, and only they may use a page there; wait for the app's page, or goto it", address.Host)
}

func (r *Runner) localFrames() (*webpage.Page, []webpage.Frame, error) {
	page, err := r.tab.Page()
	if err != nil {
		return nil, nil, err
	}
	frames := page.LocalFrames()
	if len(frames) == 0 {
		return nil, nil, errNotLocal{page.State()}
	}
	return page, frames, nil
}

// isPassing reports whether an error may end by itself, since the tab is between two of the app's pages.
func isPassing(err error) bool {
	_, isElsewhere := errors.AsType[errNotLocal](err)
	return isElsewhere || errors.Is(err, webpage.ErrLeft) || errors.Is(err, webpage.ErrClosed)
}

// ask calls one of the methods in the picker's driver/main.ts.
func (r *Runner) ask(ctx context.Context, page *webpage.Page, frame webpage.Frame, method string, argument, result any) error {
	answer := struct {
		Result any `json:"result"`
		LastID int `json:"lastId"`
	}{Result: result}
	err := page.Ask(ctx, frame, "drive", driverCall{method, argument, *r.lastID}, &answer)
	*r.lastID = max(*r.lastID, answer.LastID)
	return err
}

// askFrame is ask for a method that each frame answers. One inside the page may have no picker, as when it shows a
// picture, or be between two documents. That leaves the result as it is, and is no error.
func (r *Runner) askFrame(ctx context.Context, page *webpage.Page, frame webpage.Frame, method string, argument, result any) error {
	err := r.ask(ctx, page, frame, method, argument, result)
	if frame.IsMain() || ctx.Err() != nil || errors.Is(err, webpage.ErrStuck) || errors.Is(err, webpage.ErrCrashed) {
		return err
	}
	return nil
}

type driverCall struct {
	Method   string `json:"method"`
	Argument any    `json:"argument"`
	LastID   int    `json:"lastId"`
}

// askPage calls a method that only waits. A page that goes meanwhile needs no more waiting for.
func (r *Runner) askPage(ctx context.Context, method string) error {
	page, frames, err := r.localFrames()
	if err == nil {
		err = r.ask(ctx, page, frames[0], method, nil, nil)
	}
	if isPassing(err) {
		return nil
	}
	return err
}

// Look is what the page in front shows.
type Look struct {
	URL, Title string
	Size       webpage.Size
	// Outline has a line for each thing that a user would see, and is untrusted.
	Outline string
	// Picture is a PNG, if one was asked for.
	Picture []byte
}

// Look reads the page and its frames.
func (r *Runner) Look(ctx context.Context, withPicture bool) (look Look, err error) {
	const attempts = 3
	for range attempts {
		if look, err = r.lookOnce(ctx, withPicture); !errors.Is(err, webpage.ErrLeft) && !errors.Is(err, webpage.ErrClosed) {
			break
		}
		if err := r.awaitLoad(ctx); err != nil {
			return look, err
		}
	}
	return look, err
}

func (r *Runner) lookOnce(ctx context.Context, withPicture bool) (look Look, err error) {
	page, frames, err := r.localFrames()
	if err != nil {
		return look, err
	}
	state := page.State()
	look = Look{URL: state.URL, Size: state.Size}
	for _, frame := range frames {
		var outline struct{ Title, Lines string }
		if err := r.askFrame(ctx, page, frame, "outline", nil, &outline); err != nil {
			return look, err
		}
		if frame.IsMain() {
			look.Title, look.Outline = outline.Title, outline.Lines
		} else if outline.Lines != "" {
			look.Outline += fmt.Sprintf("\nframe %.200s\n %s", frame.URL(), strings.ReplaceAll(outline.Lines, "\n", "\n "))
		}
	}
	if !withPicture {
		return look, nil
	}
	if err := r.ask(ctx, page, frames[0], "hideMarks", true, nil); err != nil {
		return look, err
	}
	look.Picture, err = page.Screenshot(ctx)
	// This fails if the document has been replaced meanwhile, and the picture may then be of another site.
	return look, errors.Join(err, r.ask(context.WithoutCancel(ctx), page, frames[0], "hideMarks", false, nil))
}
