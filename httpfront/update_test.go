package httpfront

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"github.com/tidwall/gjson"
)

func TestWritesAreRefusedOnlyOnceNoneIsBeingServed(t *testing.T) {
	s := newServer(t, fstest.MapFS{})
	idle := func() bool { return false }

	body, sender := io.Pipe()
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:4747/session", body)
	request.Header.Set("Authorization", "Bearer secret")
	request.Header.Set("Content-Type", "application/json")
	slow, served := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(served)
		s.ServeHTTP(slow, request)
	}()
	_, _ = sender.Write([]byte("{")) // it returns once the handler is reading
	if s.Update.RefuseWritesIfIdle(idle) {
		t.Fatal("it was idle in the middle of a write")
	}
	_, _ = sender.Write([]byte("}"))
	_ = sender.Close()
	<-served
	if slow.Code != http.StatusOK || s.Update.RefuseWritesIfIdle(func() bool { return true }) {
		t.Fatalf("the write got %d, or a busy server refuses others", slow.Code)
	}

	if !s.Update.RefuseWritesIfIdle(idle) {
		t.Fatal("an idle server goes on taking writes")
	}
	late := ask(s, http.MethodPost, "/session", "{}")
	if code := gjson.Get(late.Body.String(), "code").Str; late.Code != http.StatusServiceUnavailable || code != "updating" {
		t.Errorf("a late write got %d %s", late.Code, late.Body)
	}
	if read := ask(s, http.MethodGet, "/session", ""); read.Code != http.StatusOK {
		t.Errorf("a read got %d", read.Code)
	}
}
