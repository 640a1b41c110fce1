package httpfront

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/session"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

func getDraftOf(t *testing.T, p servedProject, query string) (draft unsent.Draft) {
	t.Helper()
	if err := json.NewDecoder(p.request(http.MethodGet, p.session+"/draft"+query, "").Body).Decode(&draft); err != nil {
		t.Fatal(err)
	}
	return draft
}

func TestDraftRoutes(t *testing.T) {
	p := serveProject(t)
	const gif = "data:image/gif;base64,R0lGODlh"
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
		revision := getDraftOf(t, p, "").Revision
		if step.stale {
			revision--
		}
		body := fmt.Sprintf(`{"revision":%d,%s}`, revision, step.fields)
		if got := p.request(http.MethodPut, p.session+"/draft", body).StatusCode; got != step.status {
			t.Errorf("%s: got %d, want %d", body, got, step.status)
		}
	}
	if draft := getDraftOf(t, p, ""); draft.Text != "two" || len(draft.Images) != 1 || draft.Images[0].URL != gif {
		t.Errorf("the draft is %+v", draft)
	}
}

func TestTheFilenameTellsCopiesOfAnImageApart(t *testing.T) {
	p := serveProject(t)
	const gif = "data:image/gif;base64,R0lGODlh"
	p.request(http.MethodPut, p.session+"/draft", fmt.Sprintf(`{"text":"","images":[{"url":%q,"filename":"a.gif"},{"url":%[1]q,"filename":"b.gif"}]}`, gif))
	both := getDraftOf(t, p, "")
	p.request(http.MethodPut, p.session+"/draft", fmt.Sprintf(`{"text":"","revision":%d,"images":[{"id":%q,"filename":"b.gif"}]}`, both.Revision, both.Images[1].ID))
	if images := getDraftOf(t, p, "").Images; len(images) != 1 || images[0].Filename != "b.gif" {
		t.Errorf("the draft's images are %+v", images)
	}
}

func TestAnImagesTypeComesFromItsBytes(t *testing.T) {
	p := serveProject(t)
	put := func(url string) *http.Response {
		return p.request(http.MethodPut, p.session+"/draft", `{"text":"","images":[{"filename":"photo.png","url":"`+url+`"}]}`)
	}
	refused := put("data:image/png;base64,bm8gaW1hZ2U=")
	if body, _ := io.ReadAll(refused.Body); refused.StatusCode != 400 || !strings.Contains(string(body), "photo.png") {
		t.Errorf("what is no image: %d %s", refused.StatusCode, body)
	}
	put("data:image/png;base64,/9j/4AAQ")
	if images := getDraftOf(t, p, "").Images; len(images) != 1 || images[0].Mime != "image/jpeg" || images[0].URL != "data:image/jpeg;base64,/9j/4AAQ" {
		t.Errorf("the draft's images are %+v", images)
	}
	var prompt session.Prompt
	err := PromptPart{Type: "file", Mime: "image/png", URL: "data:image/png;base64,/9j/4AAQ"}.addTo(&prompt)
	if err != nil || prompt.Images[0].MimeType != "image/jpeg" {
		t.Errorf("the prompt's images are %+v, %v", prompt.Images, err)
	}
}

func TestANoteIsKeptOrEditedWithoutItsContent(t *testing.T) {
	p := serveProject(t)
	const content = `"source":"text","resource":{"path":"a.txt"},"elements":[{"id":"L1","type":"lines"}]`
	var since int64
	for _, notes := range []string{
		`{"id":"a","comment":"kept",` + content + `},{"id":"b","comment":"old",` + content + `}`,
		`{"id":"a"},{"id":"b","comment":"new","revision":"r2"},{"id":"c",` + content + `}`,
	} {
		since = getDraftOf(t, p, "").Revision
		body := fmt.Sprintf(`{"text":"","revision":%d,"notes":[%s]}`, since, notes)
		if got := p.request(http.MethodPut, p.session+"/draft", body).StatusCode; got != 200 {
			t.Fatalf("%s: got %d", body, got)
		}
	}
	for query, want := range map[string]string{"": "kept  1;new r2 1;  1;", fmt.Sprint("?since=", since): "kept  0;new r2 0;  1;"} {
		var got strings.Builder
		for _, note := range getDraftOf(t, p, query).Notes {
			fmt.Fprintf(&got, "%s %s %d;", note.Comment, note.Revision, len(note.Elements))
		}
		if got.String() != want {
			t.Errorf("with %q the notes are %q, want %q", query, got.String(), want)
		}
	}
}
