package registry

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Build identifies one build of Easel: its program, its extension and its page. scripts/build makes the ID
// and the Time, so a program from a plain "go build" has only a Version.
type Build struct {
	Version string `json:"version"`
	// ID is a digest of the sources.
	ID string `json:"id,omitempty"`
	// Time is when these sources were first built, in milliseconds since 1970.
	Time int64 `json:"time,omitempty"`
}

// NewerThan compares the versions, and then the times. The same sources are never newer, whenever they were built.
func (b Build) NewerThan(other Build) bool {
	byVersion := slices.Compare(versionNumbers(b.Version), versionNumbers(other.Version))
	if byVersion == 0 && b.ID == other.ID {
		return false
	}
	return cmp.Or(byVersion, cmp.Compare(b.Time, other.Time)) > 0
}

// versionNumbers reads "1.2.3". It leaves out a suffix such as "-rc.1", so that the time decides among those.
func versionNumbers(version string) (numbers []int) {
	version, _, _ = strings.Cut(version, "-")
	for field := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(field) // a missing version is the oldest
		numbers = append(numbers, number)
	}
	return numbers
}

func (b Build) String() string {
	if b.ID == "" {
		return b.Version
	}
	return b.Version + " (build " + b.ID + ")"
}
