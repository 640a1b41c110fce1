package rpc

import (
	"strings"
	"testing"
)

func TestRecordingLeavesOutTheSecretAndTheCommandLine(t *testing.T) {
	var script strings.Builder
	NewRecorder(&script).Record(Step{
		Pi: []byte(`{"method":"initialize","params":{"toolLimits":{"tools":["read"]},"flags":{"other":["--api-key","k"]},"pid":7,"token":"secret"}}`),
	})
	want := `{"script":1}
{"pi":{"method":"initialize","params":{"toolLimits":{},"flags":{},"pid":7,"token":""}}}
`
	if got := script.String(); got != want {
		t.Errorf("recorded\n%swant\n%s", got, want)
	}
}
