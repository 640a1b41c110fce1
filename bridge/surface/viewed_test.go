package surface

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

const viewedMain = `{"source":"excalidraw","resource":{"path":"main.excalidraw"},"elements":[],"viewed":true}`

func TestTheViewedFileJoinsAMessageWithoutAMention(t *testing.T) {
	b, s := page(t, func(Operation) string { return "[" + viewedMain + "]" })
	result := b.PreStep(t.Context(), s, Sender{})
	expect(t, "mention", result.Mention, "")
	expect(t, "rows", gjson.GetBytes(result.Detail, "text").Exists(), false)
	expect(t, "path", gjson.GetBytes(result.Detail, "viewed.path").Str, filepath.Join(s.Directory, "main.excalidraw"))
	expect(t, "line", gjson.GetBytes(result.Detail, "viewed.text").Str, `The user is viewing "main.excalidraw", which is what "this file" means.`)
}

func TestASelectionInTheViewedFileNamesItAlready(t *testing.T) {
	b, s := page(t, func(Operation) string { return "[" + selectionOf("main", rows(2)) + "," + viewedMain + "]" })
	result := b.PreStep(t.Context(), s, Sender{})
	expect(t, "mention", result.Mention, `@"main · 2 elements"`)
	expect(t, "recorded", gjson.GetBytes(result.Detail, "viewed.path").Exists(), true)
	expect(t, "line", gjson.GetBytes(result.Detail, "viewed.text").Exists(), false)
}
