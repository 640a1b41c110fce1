package kernel

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/internal/jupyter"
)

// wholeLines matches a stream's JSON up to the end of the last whole line in its text.
var wholeLines = regexp.MustCompile(`"text"\s*:\s*(".*\\n)`)

// oversizedOutputs stands in for an output that was too large to read. A kernel sends everything that was printed
// within a moment as one message, so the whole lines at both ends of a stream are kept around the notice.
func oversizedOutputs(message jupyter.Message) []output {
	size := message.Skipped + int64(len(message.Content)+len(message.Tail))
	notice := output{stream: "stderr", text: fmt.Sprintf("[An output of %.0f MB was too large, and Easel left it out. The limit for one output is %d MB.]\n",
		float64(size)/(1<<20), jupyter.MaxFrameBytes>>20)}
	if message.Type != "stream" {
		return []output{notice}
	}
	name := cmp.Or(gjson.GetBytes(message.Content, "name").Str, "stdout")
	before, after := output{stream: name}, output{stream: name}
	if match := wholeLines.FindSubmatch(message.Content); match != nil {
		before.text = gjson.Parse(string(match[1]) + `"`).Str
	}
	if _, lines, found := bytes.Cut(message.Tail, []byte(`\n`)); found {
		after.text = gjson.Parse(`"` + string(lines)).Str // the parser stops where the string ends
	}
	return []output{before, notice, after}
}
