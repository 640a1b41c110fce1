package registry

import "testing"

func TestTheNewerBuildIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		newer, older Build
		same         bool
	}{
		"by version, whenever it was built": {newer: Build{"0.10.0", "a", 1}, older: Build{"0.9.1", "b", 2}},
		"by time within a version":          {newer: Build{"0.2.0", "a", 2}, older: Build{"0.2.0", "b", 1}},
		"a release after its candidate":     {newer: Build{"0.3.0", "a", 2}, older: Build{"0.3.0-rc.1", "b", 1}},
		"than a host that names no build":   {newer: Build{Version: "0.2.0"}},
		"than a plain go build":             {newer: Build{"0.2.0", "a", 1}, older: Build{Version: "0.2.0"}},
		"the same sources, built again":     {newer: Build{"0.2.0", "a", 2}, older: Build{"0.2.0", "a", 1}, same: true},
	} {
		if c.newer.NewerThan(c.older) == c.same || c.older.NewerThan(c.newer) {
			t.Errorf("%s: %v and %v are in the wrong order", name, c.newer, c.older)
		}
	}
}
