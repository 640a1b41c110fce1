package httpfront

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
)

// Limits on a request's body.
const (
	smallBody = 1 << 20
	// largeBody is for what may hold images or a file: a prompt, a surface's answer, or an undo of parts.
	largeBody = 32 << 20
)

// handler writes its own response, unless it fails.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		writeError(w, r, err)
	}
}

// recoverPanic, deferred, logs a handler's panic and answers 500.
func recoverPanic(w http.ResponseWriter, r *http.Request) {
	cause := recover()
	if cause == nil {
		return
	}
	slog.Error("a handler panicked", "method", r.Method, "path", r.URL.Path, "panic", cause, "stack", string(debug.Stack()))
	if w.Header().Get("Content-Type") != "" {
		panic(http.ErrAbortHandler) // the response has begun, and must not pass for a whole one
	}
	writeError(w, r, errors.New("an internal error occurred; Easel's log has the details"))
}

// answer makes a handler of a function whose result is the response, as JSON.
func answer[T any](serve func(*http.Request) (T, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		result, err := serve(r)
		if err == nil {
			writeJSON(w, http.StatusOK, result)
		}
		return err
	}
}

// always answers with a constant.
func always(body string) handler {
	return answer(func(*http.Request) (json.RawMessage, error) { return json.RawMessage(body), nil })
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that has gone cannot be told
}

// limitBody refuses a body over the limit before it is read, if its length is declared.
func limitBody(r *http.Request, limit int64) (io.Reader, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return http.MaxBytesReader(nil, r.Body, limit), nil
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	body, err := limitBody(r, limit)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(body)
}

// decode reads a JSON body. No body counts as an empty object.
func decode[T any](r *http.Request, limit int64) (body T, err error) {
	data, err := readBody(r, limit)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return body, err
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return body, failWith(http.StatusBadRequest, "the body is not the JSON that this route takes: %v", err)
	}
	return body, nil
}

// queryInt reads a whole number from the query. It is zero if absent or empty.
func queryInt(r *http.Request, name string) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < 0 {
		return 0, failWith(http.StatusBadRequest, "%s must be a whole number, not %.40q", name, text)
	}
	return number, nil
}

// mapSlice converts each item. Its result is never nil, which JSON would spell as null.
func mapSlice[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
