package httpfront

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/unsent"
)

func TestDraftRoutes(t *testing.T) {
	p := serveProject(t)
	const gif = "data:image/gif;base64,R0lGODlh"
	get := func() (draft unsent.Draft) {
		if err := json.NewDecoder(p.request(http.MethodGet, p.session+"/draft", "").Body).Decode(&draft); err != nil {
			t.Fatal(err)
		}
		return draft
	}
	for _, step := range []struct {
		fields string
		stale  bool
		status int
	}{
		{`"text":"one","images":[{"url":"` + gif + `","filename":"dot.gif"}]`, false, 200},
		{`"text":"two"`, false, 200},
		{`"text":"from a stale tab"`, true, 409},
		{`"images":[]`, false, 400},
		{`"text":"","images":[{"id":"unknown"}]`, false, 400},
		{`"text":"","images":[{"url":"file:///etc/hostname"}]`, false, 400},
	} {
		revision := get().Revision
		if step.stale {
			revision--
		}
		body := fmt.Sprintf(`{"revision":%d,%s}`, revision, step.fields)
		if got := p.request(http.MethodPut, p.session+"/draft", body).StatusCode; got != step.status {
			t.Errorf("%s: got %d, want %d", body, got, step.status)
		}
	}
	if draft := get(); draft.Text != "two" || len(draft.Images) != 1 || draft.Images[0].URL != gif {
		t.Errorf("the draft is %+v", draft)
	}
}
