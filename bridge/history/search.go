package history

import (
	"context"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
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

// Search finds a text, in any case, in titles and in all that a transcript shows on any branch.
// It gives one hit for each session, newest first: the first on the active branch, if there is one.
func (s *Store) Search(ctx context.Context, text string, query Query) ([]Hit, error) {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	if strings.TrimSpace(text) == "" {
		return []Hit{}, nil
	}
	wanted := search{pattern: newPattern(text), prefilter: newPrefilter(text)}
	hits := collect(ctx, s.matching(ctx, query, s.partialRecord), query.Limit, func(session listedSession) (Hit, bool) {
		// A title may have the text where its file has other spacing.
		summary, err := s.Describe(session.path)
		if err != nil {
			return Hit{}, false
		}
		hit := wanted.inFile(ctx, session.path)
		if hit.Summary = summary; hit.MessageID == "" {
			hit.Snippet = wanted.snippet(summary.Title)
		}
		return hit, hit.Snippet != ""
	})
	s.cache.saveSoon()
	return hits, ctx.Err()
}

type search struct {
	pattern   pattern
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
	return first(e.message(), w.inField)
}

// inField searches a field of a message or of one of its blocks.
func (w *search) inField(key string, value gjson.Result) string {
	switch key {
	case "content":
		if value.IsArray() {
			return first(value, func(_ string, block gjson.Result) string { return first(block, w.inField) })
		}
		return w.snippet(value.Str)
	case "text", "thinking", "name", "summary", "command", "output", "errorMessage":
		return w.snippet(value.Str)
	case "arguments":
		return w.inValues(value, 0)
	}
	return ""
}

// inValues searches a call's arguments without their keys.
func (w *search) inValues(value gjson.Result, depth int) string {
	const deepest = 32 // each level is scanned again, so what lies below this is searched as plain text
	if value.Type != gjson.JSON || depth == deepest {
		return w.snippet(value.String())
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
func (w *search) snippet(text string) string {
	at := w.pattern.index(text)
	if at < 0 {
		return ""
	}
	start, end := max(at-snippetBefore, 0), min(at+len(w.pattern.text)+snippetAfter, len(text))
	snippet := strings.ToValidUTF8(text[start:end], "")
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(text) {
		snippet += "…"
	}
	return shorten(snippet, len(snippet))
}
