package workspace

import (
	"fmt"
	"math"
	"mime"
	"os"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// sniffedBytes is how much of a file tells its type. An Office file may say what it is only after its pictures.
const sniffedBytes = 4 << 20

func init() { mimetype.SetLimit(sniffedBytes) }

// Facts say what a file is, by its content and not by its name.
type Facts struct {
	Size      int64  `json:"size"`
	MediaType string `json:"mediaType"`
	// Extension is the one that is usual for the type, with its dot. Some types have none.
	Extension string `json:"extension,omitempty"`
	Kind      string `json:"kind" ts:"FileKind"`
	// Description says all of this in English, for the model.
	Description string `json:"description"`
}

type kind struct {
	name, description string
	// mediaTypes are the beginnings of those that belong to it.
	mediaTypes []string
}

var kinds = []kind{
	{"pdf", "a PDF document", []string{"application/pdf"}},
	{"spreadsheet", "a spreadsheet", []string{
		"application/vnd.openxmlformats-officedocument.spreadsheetml", "application/vnd.ms-excel", "application/vnd.oasis.opendocument.spreadsheet",
	}},
	{"document", "a word-processor document", []string{
		"application/vnd.openxmlformats-officedocument.wordprocessingml", "application/msword", "application/vnd.oasis.opendocument.text",
	}},
	{"presentation", "a presentation", []string{
		"application/vnd.openxmlformats-officedocument.presentationml", "application/vnd.ms-powerpoint", "application/vnd.oasis.opendocument.presentation",
	}},
	{"office", "a password-protected or old Office file", []string{"application/x-ole-storage"}},
	{"email", "an e-mail message", []string{"application/vnd.ms-outlook"}},
	{"book", "an e-book", []string{"application/epub", "application/x-mobipocket"}},
	{"database", "a database", []string{"application/vnd.sqlite3", "application/x-msaccess", "application/x-dbf"}},
	{"parquet", "a Parquet table", []string{"application/vnd.apache.parquet"}},
	{"program", "a compiled program or library", []string{
		"application/x-elf", "application/vnd.microsoft.portable-executable", "application/x-mach-binary", "application/wasm",
		"application/x-java-applet", "application/java-archive", "application/x-bytecode", "application/x-ms-installer",
	}},
	{"archive", "an archive", []string{
		"application/zip", "application/gzip", "application/x-tar", "application/x-7z", "application/vnd.rar", "application/x-bzip2",
		"application/x-xz", "application/zstd", "application/x-archive", "application/x-rpm", "application/x-cpio",
	}},
	{"audio", "an audio file", []string{"audio/"}},
	{"video", "a video", []string{"video/"}},
	{"image", "an image", []string{"image/"}},
	{"font", "a font", []string{"font/"}},
	{"text", "a text file", []string{"text/"}},
	// Every type descends from this one.
	{"binary", "a binary file", []string{"application/octet-stream"}},
}

// Kinds lists the values of [Facts.Kind].
func Kinds() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// kindOf goes from a type to the more general ones, so that a workbook is a spreadsheet and not the archive that holds it.
func kindOf(detected *mimetype.MIME) kind {
	for ; ; detected = detected.Parent() {
		begins := func(start string) bool { return strings.HasPrefix(detected.String(), start) }
		if at := slices.IndexFunc(kinds, func(k kind) bool { return slices.ContainsFunc(k.mediaTypes, begins) }); at >= 0 {
			return kinds[at]
		}
	}
}

// Describe reads only the start of a file, which may be of any size.
func Describe(directory, path string) (Facts, error) {
	file, size, err := OpenRegular(directory, path)
	if err != nil {
		return Facts{}, err
	}
	defer func() { _ = file.Close() }()
	detected, err := mimetype.DetectReader(file)
	if err != nil {
		return Facts{}, err
	}
	// The library's guess of a text's encoding is left out, since Easel guesses none.
	mediaType, _, _ := mime.ParseMediaType(detected.String())
	k := kindOf(detected)
	return Facts{
		Size: size, MediaType: mediaType, Extension: detected.Extension(), Kind: k.name,
		Description: fmt.Sprintf("%s (%s, %d bytes)", k.description, mediaType, size),
	}, nil
}

// OpenRegular opens a file of any size for reading, and refuses anything that is no file.
func OpenRegular(directory, path string) (file *os.File, size int64, err error) {
	at, err := Locate(directory, path)
	if err != nil {
		return nil, 0, err
	}
	if file, err = at.Open(); err != nil {
		return nil, 0, err
	}
	info, err := at.StatRegular(file, math.MaxInt64)
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}
