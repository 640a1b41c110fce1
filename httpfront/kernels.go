package httpfront

import (
	"encoding/json"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/kernel"
)

// kernelRoutes run notebooks' cells.
type kernelRoutes struct {
	scope
	kernels *kernel.Manager
}

func (s kernelRoutes) register(r *mux.Router) {
	const route = "/api/easel/session/{id}/kernel"
	r.Handle(route, onNotebook(s, kernelState)).Methods(http.MethodGet)
	r.Handle(route+"/choices", onNotebook(s, kernelChoices)).Methods(http.MethodGet)
	for path, serve := range map[string]handler{
		"/run":       onNotebook(s, runCells),
		"/complete":  onNotebook(s, completeCode),
		"/input":     onNotebook(s, answerPrompt),
		"/saved":     onNotebook(s, markOutputsSaved),
		"/anchor":    onNotebook(s, setAnchors),
		"/choose":    onNotebook(s, chooseKernel),
		"/interrupt": onNotebook(s, withoutBody((*kernel.Notebook).Interrupt)),
		"/shutdown":  onNotebook(s, withoutBody((*kernel.Notebook).Shutdown)),
	} {
		r.Handle(route+path, serve).Methods(http.MethodPost)
	}
}

// onNotebook answers a request about the notebook that its query's path names.
func onNotebook[T any](s kernelRoutes, serve func(*kernel.Notebook, *http.Request) (T, error)) handler {
	return answer(func(r *http.Request) (result T, err error) {
		if r.URL.Query().Get("path") == "" {
			return result, failWith(http.StatusBadRequest, "name the notebook with path")
		}
		at := kernel.Location{SessionID: sessionID(r)}
		if at.Directory, at.Path, err = s.askedFile(r); err != nil {
			return result, err
		}
		return serve(s.kernels.Notebook(at), r)
	})
}

func kernelState(notebook *kernel.Notebook, r *http.Request) (kernel.State, error) {
	return notebook.State(r.URL.Query().Get("cursor")), nil
}

func kernelChoices(notebook *kernel.Notebook, r *http.Request) ([]kernel.Choice, error) {
	query := r.URL.Query()
	declared := kernel.Declared{Language: query.Get("language"), KernelName: query.Get("kernelName")}
	return append([]kernel.Choice{}, notebook.Choices(declared)...), nil
}

func runCells(notebook *kernel.Notebook, r *http.Request) (kernel.Submitted, error) {
	request, err := decode[kernel.Request](r, largeBody)
	if err != nil {
		return kernel.Submitted{}, err
	}
	return notebook.Submit(request)
}

func completeCode(notebook *kernel.Notebook, r *http.Request) (kernel.Completion, error) {
	body, err := decode[struct {
		Code   string
		Cursor int
	}](r, smallBody)
	if err != nil {
		return kernel.Completion{}, err
	}
	return notebook.Complete(r.Context(), body.Code, body.Cursor)
}

func answerPrompt(notebook *kernel.Notebook, r *http.Request) (bool, error) {
	body, err := decode[struct{ ID, Value string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, notebook.Answer(body.ID, body.Value)
}

func markOutputsSaved(notebook *kernel.Notebook, r *http.Request) (bool, error) {
	body, err := decode[struct{ Cursor string }](r, smallBody)
	if err == nil {
		notebook.MarkSaved(body.Cursor)
	}
	return true, err
}

func setAnchors(notebook *kernel.Notebook, r *http.Request) (bool, error) {
	body, err := decode[struct{ Anchors map[string]json.RawMessage }](r, largeBody)
	if err == nil {
		notebook.SetAnchors(body.Anchors)
	}
	return true, err
}

func chooseKernel(notebook *kernel.Notebook, r *http.Request) (bool, error) {
	body, err := decode[struct{ ID string }](r, smallBody)
	if err != nil {
		return false, err
	}
	return true, notebook.Choose(body.ID)
}

func withoutBody(action func(*kernel.Notebook)) func(*kernel.Notebook, *http.Request) (bool, error) {
	return func(notebook *kernel.Notebook, _ *http.Request) (bool, error) {
		action(notebook)
		return true, nil
	}
}
