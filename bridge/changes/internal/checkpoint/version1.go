package checkpoint

import (
	"encoding/json"
	"os"
	"time"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
)

// version1Reasons has the sentences that version 1 stored.
var version1Reasons = map[string]Reason{
	"It is larger than 2 MB, so no copy was kept.":               NoCopy,
	"The turn changed too many files to keep a copy of each.":    TooMany,
	"No exact copy of it could be kept.":                         NoCopy,
	"Its name is not valid UTF-8.":                               BadName,
	"Git ignored it before the turn, so no copy was kept.":       Ignored,
	"Your own edits to it cannot be separated from the agent's.": Mixed,
}

// fromVersion1 completes a record with the fields that version 1 had in another form.
func fromVersion1(record Record, path string, data []byte) (Record, error) {
	var old struct {
		InRepository bool
		Changes      []struct{ Unrestorable string }
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return Record{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Record{}, err
	}
	record.Time = info.ModTime()
	for i, c := range old.Changes {
		record.Changes[i].Blocked = version1Reasons[c.Unrestorable]
	}
	if record.MessageID != "" && record.Failure == "" && !old.InRepository {
		record.Uncovered, record.UncoveredCode = "the folder is not under git", "not-under-git"
	}
	return record, nil
}

// LacksProof reports whether the record is a turn's that does not say which of its files are really new.
func (r Record) LacksProof() bool { return r.Version == 1 && r.MessageID != "" }

// Prove looks on the disk for what version 1 did not record: whether each added file, and each folder above one, is
// younger than the turn.
func (r *Record) Prove(began time.Time) {
	view, seen := disk.NewView(r.Directory), map[string]bool{}
	for i := range r.Changes {
		c := &r.Changes[i]
		if c.After == nil || c.Before != nil && c.From == "" {
			continue
		}
		if stat := view.Stat(c.Path); c.From == "" && c.Blocked == "" && stat.Exists && (stat.MayBeBornBefore(began) || stat.MayBeModifiedBefore(began)) {
			c.Blocked = Older
		}
		for dir := range disk.Parents(c.Path) {
			if stat := view.Stat(dir); !seen[dir] && stat.IsDir() && stat.Born != 0 && !stat.MayBeBornBefore(began) {
				r.Folders = append(r.Folders, Change{Path: dir, After: &Version{Mode: stat.Mode}})
			}
			seen[dir] = true
		}
	}
}
