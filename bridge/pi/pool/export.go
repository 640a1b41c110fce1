package pool

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pi-easel/pi-easel/rpc"
)

// ExportHTML has a project's Pi turn the content of a session's file into a web page.
// Pi gets a copy, because it may write to a file that it opens.
func (p *Pool) ExportHTML(ctx context.Context, project string, entries []byte) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "pi-easel-export-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	input, output := filepath.Join(scratch, "session.jsonl"), filepath.Join(scratch, "session.html")
	if err := os.WriteFile(input, entries, 0o600); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, StartTimeout)
	defer cancel()
	pi := p.Command(ctx, project, "--export", input, output)
	pi.Dir = scratch
	if printed, err := pi.CombinedOutput(); err != nil {
		return nil, &rpc.Error{Message: fmt.Sprintf("Pi could not export the session (%v): %.1000s", err, bytes.TrimSpace(printed))}
	}
	return os.ReadFile(output)
}
