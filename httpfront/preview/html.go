package preview

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// pickerTag names the server that the page comes from, if any, since the app may address it before Easel's page can say.
func pickerTag(nonce, server string) string {
	return fmt.Sprintf(`<script src="%s" nonce="%s" data-server="%s"></script>`, pickerURL, nonce, html.EscapeString(server))
}

// maxOpeningBytes is how much may come before a page's head, such as a licence in a comment.
const maxOpeningBytes = 256 << 10

const blanks = "\ufeff \t\r\n"

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(into []byte) (int, error) { return read(into) }

// withPicker puts the picker's tag at the start of the head, so that it runs before any script of the app's. It reads only
// as far as that place, so a streamed page stays one.
func withPicker(page io.Reader, tag string) io.Reader {
	var read bytes.Buffer
	at := 0
	// The tokenizer would read a text up to the next tag, which may never come.
	tokens := html.NewTokenizer(readerFunc(func(into []byte) (int, error) {
		if next := bytes.TrimLeft(read.Bytes()[at:], blanks); read.Len() > maxOpeningBytes || len(next) >= len("\ufeff") && next[0] != '<' {
			return 0, io.EOF
		}
		return io.TeeReader(page, &read).Read(into)
	}))
	for inHead := false; !inHead; {
		kind := tokens.Next()
		size, blank := len(tokens.Raw()), len(bytes.Trim(tokens.Raw(), blanks)) == 0
		name, _ := tokens.TagName()
		inHead = kind == html.StartTagToken && string(name) == "head"
		opens := kind == html.DoctypeToken || kind == html.CommentToken || kind == html.TextToken && blank ||
			kind == html.StartTagToken && string(name) == "html"
		if !opens && !inHead || read.Len() > maxOpeningBytes {
			break
		}
		at += size
	}
	start := read.Bytes()
	if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
		return io.MultiReader(&read, page) // UTF-16, in which our tag would be nonsense
	}
	return io.MultiReader(bytes.NewReader(slices.Concat(start[:at], []byte(tag), start[at:])), page)
}

// tag is the start of a visible element.
type tag struct {
	name     string
	line     int
	checksum string // of that line, by which an edit since the page was loaded is noticed
	end      int    // the offset at which its name ends
	text     string // what follows it directly
}

// unmarked are the elements that nobody points at, and that dev servers add.
var unmarked = []string{"html", "head", "title", "base", "meta", "link", "script", "style"}

func scanTags(page []byte) (tags []tag) {
	var checksums []string
	for line := range bytes.SplitSeq(page, []byte("\n")) {
		checksums = append(checksums, checksumOf(line))
	}
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for at, line, follows := 0, 1, false; ; {
		kind := tokens.Next()
		raw := page[at:][:len(tokens.Raw())]
		if kind == html.ErrorToken {
			return tags
		}
		if kind == html.TextToken && follows {
			tags[len(tags)-1].text = string(bytes.TrimSpace(raw))
		}
		name, _ := tokens.TagName()
		if follows = (kind == html.StartTagToken || kind == html.SelfClosingTagToken) && !slices.Contains(unmarked, string(name)); follows {
			tags = append(tags, tag{name: string(name), line: line, checksum: checksums[line-1], end: at + len("<") + len(name)})
		}
		at, line = at+len(raw), line+bytes.Count(raw, []byte("\n"))
	}
}

func checksumOf(line []byte) string { return strconv.FormatUint(uint64(crc32.ChecksumIEEE(line)), 36) }

// markLines gives each element of a page an attribute with its place in a file. lines are the same tags in that file.
func markLines(page []byte, file string, lines []tag) []byte {
	var marked bytes.Buffer
	from := 0
	for i, t := range scanTags(page) {
		marked.Write(page[from:t.end])
		fmt.Fprintf(&marked, ` data-easel-source="%s:%d#%s"`, html.EscapeString(file), lines[i].line, lines[i].checksum)
		from = t.end
	}
	marked.Write(page[from:])
	return marked.Bytes()
}

// markIfServedFromFile marks a page that a server has sent, if exactly one of the project's files has the same elements
// and text. A page that a program has made stays as it is.
func markIfServedFromFile(page []byte, directory, urlPath string) []byte {
	served := scanTags(page)
	var found string
	var lines []tag
	for _, name := range candidateFiles(directory, urlPath) {
		data, _, _ := workspace.ReadAtMost(directory, name, maxComparedBytes) // what cannot be read has no tags
		tags := scanTags(data)
		if len(tags) == 0 || !slices.EqualFunc(tags, served, func(a, b tag) bool { return a.name == b.name && a.text == b.text }) {
			continue
		}
		if found != "" {
			return page
		}
		found, lines = name, tags
	}
	if found == "" {
		return page
	}
	return markLines(page, found, lines)
}

// candidateFiles are the files that a URL may stand for. The server's root may be two folders deep in the project, the
// URL may start with a base path, and an app with routes answers every URL with its index.
func candidateFiles(directory, urlPath string) (names []string) {
	roots := []string{"."}
	for _, dir := range subfolders(directory, ".") {
		roots = append(append(roots, dir), subfolders(directory, dir)...)
	}
	rest := strings.Trim(path.Clean("/"+urlPath), "/")
	_, withoutBase, _ := strings.Cut(rest, "/")
	for _, root := range roots {
		for _, stem := range []string{rest, withoutBase, ""} {
			for _, name := range []string{stem, stem + ".html", path.Join(stem, "index.html")} {
				if name = path.Join(root, name); strings.HasSuffix(name, ".html") && stampOf(path.Join(directory, name)).size > 0 {
					names = append(names, name)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// maxSubfolders keeps a folder of data from slowing down every page.
const maxSubfolders = 50

func subfolders(directory, dir string) (names []string) {
	entries, _ := fs.ReadDir(os.DirFS(directory), dir) // one that cannot be read has none
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "node_modules" && !strings.HasPrefix(entry.Name(), ".") && len(names) < maxSubfolders {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}
