package packages

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// Kind is where a package comes from.
type Kind string

// The kinds. A local package is a folder or a file that Pi loads where it is.
const (
	NPM   Kind = "npm"
	Git   Kind = "git"
	Local Kind = "local"
)

const maxSource = 2000

var (
	gitSource = regexp.MustCompile(`^(git|https?|ssh):`)
	// optionLike matches a source of which Pi would pass a part to npm or git as an option.
	optionLike   = regexp.MustCompile(`^-|^(npm|git):\s*-|^(git|https?|ssh):.*(@|#|://)\s*-`)
	exactVersion = regexp.MustCompile(`^npm:.+@v?\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
	archive      = regexp.MustCompile(`(?i)\.(tgz|tar|tar\.gz|zip)$`)
)

func kindOf(source string) Kind {
	switch {
	case strings.HasPrefix(source, "npm:"):
		return NPM
	case gitSource.MatchString(source):
		return Git
	}
	return Local
}

func isUpdatable(source string) bool {
	return kindOf(source) != Local && !exactVersion.MatchString(source)
}

func checkSource(source string) error {
	decoded, _ := url.PathUnescape(source) // Pi decodes a git source's ref
	if source == "" || source == "npm:" || len(source) > maxSource || strings.ContainsFunc(source, unicode.IsControl) ||
		optionLike.MatchString(source) || optionLike.MatchString(decoded) {
		return refusal.Coded(refusal.ErrInvalid, "package-source", "a source is npm:NAME, git:ADDRESS, or the path of a folder")
	}
	return nil
}

// checkInstallable refuses what Pi would report as installed, and then load nothing from.
func checkInstallable(source string) error {
	if kindOf(source) != NPM && archive.MatchString(source) {
		return refusal.Coded(refusal.ErrInvalid, "package-archive",
			"Pi loads nothing from an archive that is named like this; write npm:NAME@file:/PATH.tgz, or npm:NAME@ADDRESS")
	}
	return nil
}

// absolute resolves a relative path, which Pi's settings and its command line would read from different folders.
func absolute(source, base string) string {
	fromHome := source == "~" || strings.HasPrefix(source, "~/") || strings.HasPrefix(source, "~"+string(filepath.Separator))
	if kindOf(source) != Local || filepath.IsAbs(source) || fromHome || strings.HasPrefix(source, "file://") {
		return source
	}
	return filepath.Join(base, source)
}
