package httpfront

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"

	"github.com/pi-easel/pi-easel/bridge/attachments"
	"github.com/pi-easel/pi-easel/bridge/documents"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/httpfront/preview"
	"github.com/pi-easel/pi-easel/rpc"
)

type statusError struct {
	error
	status int
}

func failWith(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

var statuses = []struct {
	kind   error
	status int
	code   string // if the status does not say enough
}{
	{refusal.ErrInvalid, http.StatusBadRequest, ""},
	{refusal.ErrNotFound, http.StatusNotFound, ""},
	{refusal.ErrConflict, http.StatusConflict, ""},
	{refusal.ErrTooMany, http.StatusTooManyRequests, ""},
	{workspace.ErrOutside, http.StatusForbidden, "outside-project"},
	{workspace.ErrBadPath, http.StatusBadRequest, "bad-path"},
	{attachments.ErrReadOnly, http.StatusForbidden, "attachment-read-only"},
	{documents.ErrNeedsUTF8, http.StatusBadRequest, "needs-utf8"},
	{documents.ErrEncoding, http.StatusBadRequest, "encoding"},
	{documents.ErrConflict, http.StatusConflict, "changed-on-disk"},
	{workspace.ErrTooLarge, http.StatusRequestEntityTooLarge, ""},
	{preview.ErrTarget, http.StatusForbidden, "preview-target"},
	{fs.ErrNotExist, http.StatusNotFound, "file-missing"},
	{fs.ErrPermission, http.StatusForbidden, "file-forbidden"},
	{errUpdating, http.StatusServiceUnavailable, "updating"},
	{context.Canceled, http.StatusServiceUnavailable, ""},
}

func statusOf(err error) int {
	if explicit, ok := errors.AsType[statusError](err); ok {
		return explicit.status
	}
	if _, fromPi := errors.AsType[*rpc.Error](err); fromPi {
		return http.StatusUnprocessableEntity
	}
	for _, known := range statuses {
		if errors.Is(err, known.kind) {
			return known.status
		}
	}
	return http.StatusInternalServerError
}

var codesByStatus = map[int]string{
	http.StatusBadRequest:            "invalid",
	http.StatusUnauthorized:          "unauthorized",
	http.StatusForbidden:             "forbidden",
	http.StatusNotFound:              "not-found",
	http.StatusMethodNotAllowed:      "invalid",
	http.StatusConflict:              "conflict",
	http.StatusRequestEntityTooLarge: "too-large",
	http.StatusUnprocessableEntity:   "pi-refused",
	http.StatusTooManyRequests:       "too-many",
	http.StatusNotImplemented:        "unsupported",
	http.StatusInternalServerError:   "internal",
}

// codeOf is the most exact name that an error has.
func codeOf(err error) string {
	if code := refusal.CodeOf(err); code != "" {
		return code
	}
	for _, known := range statuses {
		if known.code != "" && errors.Is(err, known.kind) {
			return known.code
		}
	}
	return cmp.Or(codesByStatus[statusOf(err)], "internal")
}

// writeError answers in the union of PiAgentUI's form and the SDK's.
func writeError(w http.ResponseWriter, r *http.Request, err error) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = failWith(http.StatusRequestEntityTooLarge, "the body may have at most %d MB", tooLarge.Limit>>20)
	}
	var body struct {
		Error  string `json:"error"`
		Code   string `json:"code"`
		Detail string `json:"detail,omitempty"`
		Name   string `json:"name"`
		Data   struct {
			Message string `json:"message"`
		} `json:"data"`
	}
	body.Error, body.Name, body.Data.Message = err.Error(), "UnknownError", err.Error()
	body.Code, body.Detail = codeOf(err), refusal.DetailOf(err)
	status := statusOf(err)
	switch status {
	case http.StatusBadRequest:
		body.Name = "BadRequest"
	case http.StatusNotFound:
		body.Name = "NotFoundError"
	case http.StatusInternalServerError:
		slog.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
	writeJSON(w, status, body)
}
