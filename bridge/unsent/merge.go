package unsent

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// merge combines the record that this process has kept in memory with the one that is on disk now. Both come from
// base, which is empty if the file could never be read. Where it is in doubt, it keeps a text twice and never drops it.
func merge(base, kept, onDisk Record) Record {
	merged := onDisk
	merged.Directory = cmp.Or(kept.Directory, onDisk.Directory)
	merged.Title, merged.Created = cmp.Or(kept.Title, onDisk.Title), cmp.Or(kept.Created, onDisk.Created)
	merged.Prompts = mergeLists(base.Prompts, kept.Prompts, onDisk.Prompts, promptID)
	if !reflect.DeepEqual(kept.NextModel, base.NextModel) {
		merged.NextModel = kept.NextModel
	}
	switch base.Draft.Revision {
	case kept.Draft.Revision:
	case onDisk.Draft.Revision:
		merged.Draft, merged.Returned, merged.AddedAt = kept.Draft, kept.Returned, kept.AddedAt
	default:
		merged.Draft, merged.AddedAt = mergeDrafts(base.Draft, kept.Draft, onDisk.Draft), nil
		merged.Returned = mergeLists(base.Returned, kept.Returned, onDisk.Returned, promptID)
	}
	return merged
}

// mergeDrafts relies on what can happen to a draft in memory: it is sent, or prompts return to its start.
func mergeDrafts(base, kept, onDisk Draft) Draft {
	merged := Draft{
		Images: mergeLists(base.Images, kept.Images, onDisk.Images, func(image Image) string { return image.ID }),
		Notes:  mergeLists(base.Notes, kept.Notes, onDisk.Notes, noteID),
		// It does not depend on the time, so that each read finds the same revision until the record is written.
		Revision: max(kept.Revision, onDisk.Revision) + 1,
	}
	switch {
	case kept.Text == base.Text:
		merged.Text = onDisk.Text
	case onDisk.Text == base.Text:
		merged.Text = kept.Text
	case base.Text == "":
		merged.Text = join(kept.Text, onDisk.Text)
	default:
		merged.Text = join(strings.TrimSuffix(kept.Text, separator+base.Text), onDisk.Text)
	}
	if merged.isBlank() {
		return Draft{}
	}
	return merged
}

// mergeLists takes each item from the side that has added, edited or removed it, and from the disk if both have.
func mergeLists[T any](base, kept, onDisk []T, idOf func(T) string) (merged []T) {
	inBase, inKept, isOnDisk := byID(base, idOf), byID(kept, idOf), byID(onDisk, idOf)
	for _, item := range onDisk {
		before, isOld := inBase[idOf(item)]
		edited, isKept := inKept[idOf(item)]
		switch {
		case !isOld || !bytes.Equal(encode(before), encode(item)):
			merged = append(merged, item)
		case isKept:
			merged = append(merged, edited)
		}
	}
	return append(merged, slices.DeleteFunc(slices.Clone(kept), func(item T) bool {
		_, isOld := inBase[idOf(item)]
		_, isThere := isOnDisk[idOf(item)]
		return isOld || isThere
	})...)
}

func byID[T any](items []T, idOf func(T) string) map[string]T {
	index := make(map[string]T, len(items))
	for _, item := range items {
		index[idOf(item)] = item
	}
	return index
}
