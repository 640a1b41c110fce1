package git

import (
	"bytes"
	"context"
	"slices"
	"strings"
)

// Conversion is what git does to a file as it makes a blob of it.
type Conversion int

// The conversions.
const (
	AsItIs Conversion = iota
	// LineEnds turns CRLF into LF.
	LineEnds
	// AutoLineEnds does that unless the file is binary, or its blob has CRLF already.
	AutoLineEnds
	// Filtered passes it through a program, such as LFS, or gives it another encoding.
	Filtered
)

// Apply returns the blob that git would make of a file whose blob was previous. It reports false for a filter.
func (c Conversion) Apply(data, previous []byte) (blob []byte, known bool) {
	crlf := []byte("\r\n")
	if c == LineEnds || c == AutoLineEnds && !bytes.Contains(previous, crlf) && !bytes.Contains(data, []byte{0}) {
		return bytes.ReplaceAll(data, crlf, []byte("\n")), true
	}
	return data, c != Filtered
}

// Conversions gives that of each path.
func (r *Repo) Conversions(ctx context.Context, paths []string) (map[string]Conversion, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	setting, _ := r.output(ctx, nil, "config", "--type=bool-or-str", "--get", "core.autocrlf") // it fails if that is not set
	return r.attributes(ctx, paths, slices.Contains([]string{"true", "input"}, strings.TrimSpace(setting)))
}

func (r *Repo) attributes(ctx context.Context, paths []string, autoCRLF bool) (map[string]Conversion, error) {
	names := []string{"filter", "working-tree-encoding", "text", "eol"}
	fields, err := r.fields(ctx, withoutMagic(paths), append([]string{"check-attr", "-z", "--stdin"}, names...)...)
	if err != nil {
		return nil, err
	}
	isSet := func(value string) bool { return value != "unspecified" && value != "unset" }
	conversions := map[string]Conversion{}
	for answers := range slices.Chunk(fields, 3*len(names)) { // the path, the name and the value of each attribute
		path := strings.TrimPrefix(answers[0], "./")
		switch filter, encoding, text, eol := answers[2], answers[5], answers[8], answers[11]; {
		case isSet(filter) || isSet(encoding):
			conversions[path] = Filtered
		case text == "set" || text == "unspecified" && isSet(eol):
			conversions[path] = LineEnds
		case text == "auto" || text == "unspecified" && autoCRLF:
			conversions[path] = AutoLineEnds
		}
	}
	return conversions, nil
}

// cleans reports whether a file's filter turns some content into a blob. The path is from the runner's folder.
func (r runner) cleans(ctx context.Context, path string, data []byte, blob string) bool {
	id, err := r.output(ctx, bytes.NewReader(data), "hash-object", "--stdin", "--path="+path)
	return err == nil && strings.TrimSpace(id) == blob
}

// withoutMagic keeps git from reading a colon at the start of a name as a pattern.
func withoutMagic(paths []string) []string {
	spelled := make([]string, len(paths))
	for i, path := range paths {
		spelled[i] = "./" + path
	}
	return spelled
}
