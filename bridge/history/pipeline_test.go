package history

import (
	"strconv"
	"strings"
	"testing"
)

func TestAFileReadInBatchesEqualsOneReadLineByLine(t *testing.T) {
	s := newScript(1)
	for turn := range 40 {
		length := 1000 * turn
		if turn == 20 {
			length = 3 * chunkBytes // longer than a chunk has room for
		}
		id := "call" + strconv.Itoa(turn)
		s.user(id)
		s.calls(id)
		s.result(id, strings.Repeat("x", length))
	}
	whole, growing := newTestStore(t), newTestStore(t)
	path := growing.write(growing.pathOf(s), "")
	for line := range strings.Lines(s.text()) {
		growing.extend(path, line)
		growing.open(path)
	}
	same(t, len(s.text()) > 4*chunkBytes, true)
	sameJSON(t, whole.read(whole.save(s)), growing.read(path))
}
