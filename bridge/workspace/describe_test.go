package workspace

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// zipOf holds files of 10 KB each, so that the last lies beyond the first few KB.
func zipOf(t *testing.T, names ...string) string {
	t.Helper()
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for _, name := range names {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		must(t, err)
		_, err = file.Write(make([]byte, 10_000))
		must(t, err)
	}
	must(t, archive.Close())
	return data.String()
}

func TestAFileIsDescribedByItsContent(t *testing.T) {
	padding := strings.Repeat("\x00", 600)
	for _, c := range []struct{ content, kind, extension string }{
		{zipOf(t, "[Content_Types].xml", "_rels/.rels", "xl/workbook.xml"), "spreadsheet", ".xlsx"},
		{zipOf(t, "[Content_Types].xml", "_rels/.rels", "word/document.xml"), "document", ".docx"},
		{zipOf(t, "[Content_Types].xml", "ppt/presentation.xml"), "presentation", ".pptx"},
		{zipOf(t, "a.txt"), "archive", ".zip"},
		{"\x1f\x8b\x08" + padding, "archive", ".gz"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + padding, "office", ""},
		{"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "pdf", ".pdf"},
		{"SQLite format 3\x00" + padding, "database", ".sqlite"},
		{"PAR1" + padding + "PAR1", "parquet", ".parquet"},
		{"RIFF\x00\x00\x00\x00WAVEfmt " + padding, "audio", ".wav"},
		{"\x7fELF\x02\x01\x01" + padding[:9] + "\x02\x00" + padding, "program", ""},
		{"caf\xe9;3,50 \x80\n", "text", ".txt"},
		{`{"a": 1}`, "text", ".json"},
		{"", "text", ".txt"},
		{"\x01\x02\x03\x04\x00\xfe", "binary", ""},
	} {
		facts, err := Describe(newProject(t, map[string]string{"misnamed.png": c.content}), "misnamed.png")
		if err != nil || facts.Kind != c.kind || facts.Extension != c.extension || facts.Size != int64(len(c.content)) {
			t.Errorf("%.20q: got %+v, %v; want %s %s", c.content, facts, err, c.kind, c.extension)
		}
	}
}

func TestAFileTooLargeToReadIsDescribed(t *testing.T) {
	dir := newProject(t, map[string]string{"big": "%PDF-1.7\n"})
	must(t, os.Truncate(filepath.Join(dir, "big"), MaxFileBytes+1))
	facts, err := Describe(dir, "big")
	if want := "a PDF document (application/pdf, 134217729 bytes)"; err != nil || facts.Description != want {
		t.Errorf("got %q, %v; want %q", facts.Description, err, want)
	}
}
