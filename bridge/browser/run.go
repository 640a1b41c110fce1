package browser

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/steps"
	"github.com/pi-easel/pi-easel/bridge/browser/internal/webpage"
)

const (
	// updateWindow is how long a dev server may take to notice an edit, and to begin its update.
	updateWindow = 500 * time.Millisecond
	// A run waits until the user has left the tab alone for userPause, but no longer than userTimeout.
	userPause   = 2 * time.Second
	userTimeout = 30 * time.Second
)

// Step is one action of a run.
type Step = steps.Step

// Run is the agent's use of an app.
type Run struct {
	SessionID string
	App       App
	Steps     []Step
	Picture   bool
	// EditedAt is when the agent may last have changed a file.
	EditedAt time.Time
}

// Check refuses a run that could never be made. It starts no browser.
func (ts *Tabs) Check(run Run) (program string, err error) {
	if err := steps.Validate(run.Steps); err != nil {
		return "", err
	}
	server, err := ts.setup.serverIfListening()
	if err != nil {
		return "", err
	}
	if _, err := server.Site(run.App); err != nil {
		return "", err
	}
	return ts.setup.findProgram()
}

// Run performs steps until one fails, and then looks at the page. It returns an error only if it could not begin.
func (ts *Tabs) Run(ctx context.Context, run Run) (Report, error) {
	if _, err := ts.Check(run); err != nil {
		return Report{}, err
	}
	t, release, err := ts.hold(run.SessionID, run.App)
	if err != nil {
		return Report{}, err
	}
	defer release()
	defer ts.use(t)()
	if err := t.running.acquire(ctx); err != nil {
		return Report{}, err
	}
	defer t.running.release()
	if err := awaitUser(ctx, &t.control); err != nil {
		return Report{}, err
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.control.beginRun(stop)
	t.publish()
	defer func() {
		t.control.endRun()
		t.fitPostponed()
		t.publish()
	}()
	if err := ts.apps.Update(run.App, func(p *Preferences) { p.Live = true }); err != nil {
		slog.Warn("cannot remember that an app is shown live", "error", err)
	}
	ts.setup.OnRun(run.SessionID, run.App)
	return driver{t, steps.NewRunner(drivenTab{t}, &t.lastID), run}.drive(ctx), nil
}

func awaitUser(ctx context.Context, c *control) error {
	for began := time.Now(); c.userPressedWithin(userPause); {
		if time.Since(began) > userTimeout {
			return errTakenOver
		}
		if err := webpage.Pause(ctx, userPause/20); err != nil {
			return err
		}
	}
	return nil
}

// driver makes one run, in a tab that is in the agent's hands.
type driver struct {
	tab    *Tab
	runner *steps.Runner
	run    Run
}

func (d driver) drive(ctx context.Context) Report {
	report := Report{steps: d.run.Steps}
	if err := d.prepare(ctx); err != nil {
		report.failure = fmt.Errorf("%s did not open: %w", d.run.App.Path, err)
	}
	for report.failure == nil && report.done < len(d.run.Steps) {
		step := d.run.Steps[report.done]
		d.tab.control.beginStep(step)
		d.tab.publish()
		if err := d.runner.Perform(ctx, step); err != nil {
			report.failure = fmt.Errorf("step %d of %d failed (%v): %w", report.done+1, len(d.run.Steps), step, err)
		} else {
			report.done++
		}
	}
	d.tab.control.beginStep(Step{})
	if ctx.Err() == nil && !errors.Is(report.failure, webpage.ErrStuck) {
		report.look, report.lookErr = d.look(ctx)
	}
	if errors.Is(report.failure, webpage.ErrStuck) || errors.Is(report.lookErr, webpage.ErrStuck) {
		d.tab.pages.closeFrom(0)
		d.tab.happenings.add("The tab was closed. The next call opens it anew.")
	}
	report.site, report.happenings, report.errors = d.site(), d.tab.happenings.take(), d.tab.errors.take()
	return report
}

// prepare has the tab show the app as the agent has edited it, and free of dialogs.
func (d driver) prepare(ctx context.Context) error {
	if err := webpage.Pause(ctx, min(time.Until(d.run.EditedAt.Add(updateWindow)), updateWindow)); err != nil {
		return err
	}
	if page, err := d.tab.pages.front(); err == nil {
		if dialog := page.State().Dialog; dialog != nil {
			d.tab.answerForAgent(page, *dialog, webpage.Answer{})
		}
	}
	if err := d.tab.open(ctx, d.run.App.Path, "", d.tab.paths.askForAgent); err != nil {
		return err
	}
	// A preview that has opened for this run gets its size before the steps, so that later runs show the same layout.
	defer d.tab.fitPostponed()
	return d.runner.AwaitPage(ctx, d.run.EditedAt)
}

func (d driver) look(ctx context.Context) (*steps.Look, error) {
	unanswered, err := d.runner.Settle(ctx)
	if err != nil {
		return nil, err
	}
	look, err := d.runner.Look(ctx, d.run.Picture)
	if err != nil {
		return nil, err
	}
	for _, request := range unanswered[:min(len(unanswered), 3)] {
		d.tab.happenings.add("%v has no answer yet.", request)
	}
	isFile := d.run.App.URL() == nil // its page is loaded anew by itself
	if page, err := d.tab.pages.front(); err == nil && !isFile && page.CodeLoadedAt().Before(d.run.EditedAt) {
		d.tab.happenings.add("The page has loaded no code since your last edit or command. If that changed the app, begin with goto.")
	}
	return &look, nil
}

// site is as it is after the run, in which the page may have asked for data files.
func (d driver) site() Site {
	if server, err := d.tab.tabs.setup.serverIfListening(); err == nil {
		if site, err := server.Site(d.run.App); err == nil {
			return site
		}
	}
	return d.tab.currentSite()
}

// drivenTab is a tab as a run's steps see it.
type drivenTab struct{ *Tab }

func (t drivenTab) Page() (*webpage.Page, error) { return t.pages.front() }

func (t drivenTab) Goto(ctx context.Context, address string) error {
	t.control.disown()
	if err := t.load(ctx, address); err != nil {
		return err
	}
	if blocked := t.control.blockedAddress(); blocked != "" {
		return errors.New("it leads to another site")
	}
	return nil
}

func (t drivenTab) Resize(width, height int) {
	t.resize(func(s *webpage.Size) { s.Width, s.Height = width, height })
}
