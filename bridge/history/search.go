package history

import (
	"context"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/history/internal/markdown"
)

// How many bytes a snippet shows on each side of a match.
const (
	snippetBefore = 60
	snippetAfter  = 160
)

// Hit is a session in which a text was found. It has no MessageID if only the session's name matched.
type Hit struct {
	Summary
	MessageID string
	Snippet   string
	// BranchEnd is set if the message is not on the active branch: it is the ID of a [Node] that ends a branch through it.
	BranchEnd string
}

// Search finds a text, in any case, in titles and in all that a transcript shows on any branch. Markdown is searched both
// as it is rendered and as it was written.
// It gives one hit for each session, newest first: the first on the active branch, if there is one.
func (s *Store) Search(ctx context.Context, text string, query Query) ([]Hit, error) {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if strings.TrimSpace(text) == "" {
		return []Hit{}, nil
	}
	wanted := search{written: newPattern(text), shown: newPattern(collapse(text)), prefilter: newPrefilter(text)}
	hits := collect(ctx, s.matching(ctx, query, s.partialRecord), query.Limit, func(session listedSession) (Hit, bool) {
		// A title may have the text where its file has other spacing.
		summary, err := s.Describe(session.path)
		if err != nil {
			return Hit{}, false
		}
		hit := wanted.inFile(ctx, session.path)
		if hit.Summary = summary; hit.MessageID == "" {
			hit.Snippet = wanted.inPlain(summary.Title)
		}
		return hit, hit.Snippet != ""
	})
	s.cache.saveSoon()
	return hits, ctx.Err()
}

type search struct {
	written   pattern // the text as it was typed
	shown     pattern // the text with its white space collapsed
	prefilter prefilter
}

// inFile indexes a file only once it has a match. The index is not cached, so that it evicts no open session's.
func (w *search) inFile(ctx context.Context, path string) (hit Hit) {
	file, now, err := openSession(path)
	if err != nil {
		return hit
	}
	defer file.Close()
	var tree *index
	var active branch
	for l := range w.prefilter.lines(ctx, file, now.Size) {
		found := w.inEntry(l)
		if found == "" {
			continue
		}
		if tree == nil {
			tree = newIndex(now.Size)
			_ = new(bookmark).advanceParsed(file, now, tree.addLine)
			all := &snapshot{nodes: tree.nodes}
			active = all.branch(root, all.shownLeaf(tree.last()))
		}
		at, onBranch := active.messageAt(l.offset)
		id := active.nodes[at].position.MessageID
		switch {
		case at == root || id == "":
		case onBranch:
			return Hit{MessageID: id, Snippet: found}
		case hit.MessageID == "":
			hit = Hit{MessageID: id, Snippet: found, BranchEnd: active.newestEnd(at)}
		}
	}
	return hit
}

// messageAt is the message that shows the entry at an offset, or else root, and whether that entry is on the branch.
func (b branch) messageAt(offset int64) (message ref, onBranch bool) {
	at := sort.Search(len(b.nodes), func(at int) bool { return b.nodes[at].offset >= offset })
	if at == len(b.nodes) {
		return root, false
	}
	_, onBranch = sort.Find(len(b.path), func(step int) int { return at - int(b.path[step]) })
	if n := &b.nodes[at]; n.role == chat.RoleToolResult {
		return n.reply, onBranch
	}
	return ref(at), onBranch
}

// inEntry is a snippet of the first match in what an entry shows, or empty.
func (w *search) inEntry(l line) string {
	e, intact := parseEntry(l)
	if !intact || !e.visible() && e.role != chat.RoleToolResult {
		return ""
	}
	inText := w.inMarkdown
	switch e.role {
	case chat.RoleToolResult:
		inText = w.written.snippet
	case chat.RoleUser:
		inText = w.inPlain
	}
	return w.inFields(e.message(), inText)
}

// inFields searches a message or one of its blocks, and leaves its prose to inText.
func (w *search) inFields(object gjson.Result, inText func(string) string) string {
	return first(object, func(key string, value gjson.Result) string {
		switch key {
		case "content", "text", "thinking", "summary":
			if value.IsArray() {
				return first(value, func(_ string, block gjson.Result) string { return w.inFields(block, inText) })
			}
			return inText(value.Str)
		case "name", "command", "output", "errorMessage":
			return w.written.snippet(value.Str)
		case "arguments":
			return w.inValues(value, 0)
		}
		return ""
	})
}

// inMarkdown prefers a match in the rendered text, whose snippet has no markup.
func (w *search) inMarkdown(source string) string {
	if w.prefilter.shown.passes(source) {
		if found := w.shown.snippet(collapse(markdown.Text(source))); found != "" {
			return found
		}
	}
	return w.inPlain(source)
}

// inPlain lets any white space stand for any other, since a search field turns the line breaks of a pasted text into spaces.
func (w *search) inPlain(text string) string {
	if found := w.written.snippet(text); found != "" || !w.prefilter.shown.passes(text) {
		return found
	}
	return w.shown.snippet(collapse(text))
}

// inValues searches a call's arguments without their keys.
func (w *search) inValues(value gjson.Result, depth int) string {
	const deepest = 32 // each level is scanned again, so what lies below this is searched as plain text
	if value.Type != gjson.JSON || depth == deepest {
		return w.written.snippet(value.String())
	}
	return first(value, func(_ string, member gjson.Result) string { return w.inValues(member, depth+1) })
}

// first is the first snippet that find gives for the members of an object or array.
func first(parent gjson.Result, find func(key string, value gjson.Result) string) (snippet string) {
	parent.ForEach(func(key, value gjson.Result) bool {
		snippet = find(key.Str, value)
		return snippet == ""
	})
	return snippet
}

// snippet is the first match in text with the words around it, or empty.
func (p *pattern) snippet(text string) string {
	at := p.index(text)
	if at < 0 {
		return ""
	}
	start, end := max(at-snippetBefore, 0), min(at+len(p.text)+snippetAfter, len(text))
	snippet := strings.ToValidUTF8(text[start:end], "")
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(text) {
		snippet += "…"
	}
	return shorten(snippet, len(snippet))
}
