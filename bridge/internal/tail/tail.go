// Package tail keeps the end of what a process prints, to explain why it ended.
package tail

import (
	"cmp"
	"strings"
	"sync"
)

const defaultLimit = 1000

// Buffer is a writer that is safe for concurrent use. The zero value is empty.
type Buffer struct {
	// Limit is how many bytes it keeps. Zero stands for a few lines.
	Limit int

	mu   sync.Mutex
	text []byte
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, data...)
	b.text = b.text[max(len(b.text)-cmp.Or(b.Limit, defaultLimit), 0):]
	return len(data), nil
}

// Reset forgets what has been written.
func (b *Buffer) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = nil
}

// String is the text without the space around it.
func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.TrimSpace(string(b.text))
}
