package providers

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// fakePi logs in until the test sends it an end.
type fakePi struct {
	*Manager
	step            func(rpc.LoginStep)
	end             chan error
	answers         []string
	started, exited int
	refreshes       int
}

func (pi *fakePi) Call(ctx context.Context, _ string, params, _ any) error {
	if answer, ok := params.(rpc.LoginAnswer); ok {
		pi.answers = append(pi.answers, answer.Value)
		return nil
	}
	select {
	case err := <-pi.end:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

var acme = Request{LoginParams: rpc.LoginParams{Provider: "acme", Method: rpc.ByOAuth}}

func duringLogin(t *testing.T, test func(t *testing.T, pi *fakePi, id string)) {
	synctest.Test(t, func(t *testing.T) {
		pi := &fakePi{end: make(chan error)}
		pi.Manager = New(t.Context(), Config{
			OnLogin: func() {}, OnCredentials: func() { pi.refreshes++ },
			WithPi: func(_ context.Context, _ string, onStep func(rpc.LoginStep), use func(rpc.Caller) error) error {
				pi.started, pi.step = pi.started+1, onStep
				defer func() { pi.exited++ }()
				return use(pi)
			},
		})
		login, err := pi.Start("/project", acme)
		if err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		test(t, pi, login.ID)
	})
}

func (pi *fakePi) ask(kind string) {
	pi.step(rpc.LoginStep{Prompt: &rpc.LoginPrompt{ID: kind, Kind: kind, Options: []rpc.LoginOption{{ID: "one"}}}})
}

func TestOnlyOneLoginRuns(t *testing.T) {
	duringLogin(t, func(t *testing.T, pi *fakePi, id string) {
		again, _ := pi.Start("/project", acme)
		_, err := pi.Start("/project", Request{LoginParams: rpc.LoginParams{Provider: "other", Method: rpc.ByKey}})
		if synctest.Wait(); again.ID != id || refusal.CodeOf(err) != "login-running" || pi.started != 1 {
			t.Errorf("%d Pis; %v", pi.started, err)
		}
	})
}

func TestACancelledLoginLeavesNothing(t *testing.T) {
	duringLogin(t, func(t *testing.T, pi *fakePi, id string) {
		if pi.Dismiss("an earlier one"); !pi.Busy() {
			t.Error("another login's id has cancelled it")
		}
		if pi.Dismiss(id); pi.Login() != nil || pi.exited != 1 {
			t.Errorf("%+v, and %d Pis have exited", pi.Login(), pi.exited)
		}
	})
}

func TestAnAbandonedLoginExpires(t *testing.T) {
	duringLogin(t, func(t *testing.T, pi *fakePi, _ string) {
		time.Sleep(loginTimeout)
		if synctest.Wait(); pi.Login().State != Expired || pi.exited != 1 {
			t.Errorf("%+v", pi.Login())
		}
	})
}

func TestASuccessReachesRunningPisAndIsShownForAWhile(t *testing.T) {
	duringLogin(t, func(t *testing.T, pi *fakePi, _ string) {
		pi.end <- nil
		if synctest.Wait(); pi.Login().State != Succeeded || pi.refreshes != 1 {
			t.Errorf("%+v after %d refreshes", pi.Login(), pi.refreshes)
		}
		time.Sleep(successShown)
		if synctest.Wait(); pi.Login() != nil {
			t.Error("it is still shown")
		}
	})
}

func TestAPromptTakesOneFittingAnswer(t *testing.T) {
	duringLogin(t, func(t *testing.T, pi *fakePi, id string) {
		answer := func(kind, value string) error { return pi.Answer(id, rpc.LoginAnswer{PromptID: kind, Value: value}) }
		pi.ask("select")
		refused := []error{answer("select", "two")}
		pi.ask("manual_code")
		pi.step(rpc.LoginStep{Withdrawn: "manual_code"})
		refused = append(refused, answer("manual_code", "late"))
		pi.ask("secret")
		refused = append(refused, answer("secret", " !touch file"), answer("secret", " "))
		err := answer("secret", " the-key\n")
		for i, err := range append(refused, answer("secret", "again")) {
			if err == nil {
				t.Errorf("answer %d was taken", i)
			}
		}
		if err != nil || strings.Join(pi.answers, ",") != "the-key" {
			t.Errorf("Pi got %q: %v", pi.answers, err)
		}
	})
}

func TestWhatAProviderSaysHasNoAnswerAndNoScript(t *testing.T) {
	for answer, quoted := range map[string]string{
		"s3cret": "s3cret", "s3cret#state": "s3cret", "http://localhost/cb?state=1&code=s3cret%2F1": "s3cret/1",
	} {
		duringLogin(t, func(t *testing.T, pi *fakePi, id string) {
			pi.ask("manual_code")
			_ = pi.Answer(id, rpc.LoginAnswer{PromptID: "manual_code", Value: answer})
			links := []rpc.LoginLink{{URL: "javascript:void(0)"}, {URL: "https://acme.test"}}
			pi.step(rpc.LoginStep{Notice: &rpc.LoginNotice{Kind: "info", Message: "trying " + quoted, Links: links}})
			const want = `[{"kind":"info","message":"trying •••","links":[{"url":"https://acme.test"}]}]`
			if notices, _ := json.Marshal(pi.Login().Notices); string(notices) != want {
				t.Errorf("%s", notices)
			}
			pi.end <- errors.New("bad code " + quoted)
			if synctest.Wait(); pi.Login().Error != "bad code •••" {
				t.Error(pi.Login().Error)
			}
		})
	}
}
