package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// call makes a request of a sidecar, and returns the body of a successful answer.
func call(ctx context.Context, sidecar registry.Instance, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, sidecar.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+sidecar.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, bytes.TrimSpace(answer))
	}
	return answer, err
}
