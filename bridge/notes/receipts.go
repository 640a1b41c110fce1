package notes

import (
	"context"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/changes"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// Receipts is what became of the notes of one message.
type Receipts struct {
	// Scope has the turns that answered them.
	Scope    changes.Scope `json:"scope"`
	Receipts []Receipt     `json:"receipts"`
	// Others has the changes that belong to no note.
	Others []OtherChanges `json:"others"`
}

// Receipt is a note with its target before and after.
type Receipt struct {
	Listed
	Note     surface.Note `json:"note"`
	Check    Check        `json:"check"`
	Versions *Versions    `json:"versions,omitempty"`
	Excerpts []Excerpt    `json:"excerpts,omitempty"`
	// StandsAlone says that its parts are no other note's, so that they can be undone by themselves.
	StandsAlone bool `json:"standsAlone,omitempty"`
	Undone      bool `json:"undone,omitempty"`
}

// OtherChanges are in one file.
type OtherChanges struct {
	File      string `json:"file"`
	Additions int    `json:"additions"`
	Deletions int    `json:"deletions"`
	// Differences is set, in place of those two, if others in the file are a note's.
	Differences int `json:"differences,omitempty"`
}

// Receipts has none for a message whose notes are not stored.
func (s Session) Receipts(ctx context.Context, messageID string) (Receipts, error) {
	receipts := Receipts{Receipts: []Receipt{}, Others: []OtherChanges{}}
	messages := s.concluded(ctx, func(id string) bool { return id == messageID })
	if len(messages) == 0 {
		return receipts, nil
	}
	m, files := messages[0], s.store.textFiles(s.where)
	receipts.Scope = m.scope()
	review, err := s.changes.Reviews.LeanReview(ctx, receipts.Scope)
	if err != nil {
		return Receipts{}, err
	}
	followed := followedIn(s.messages(func(id string) bool { return id > messageID && s.isCurrent(id) }))
	claims := claimsIn(m)
	for i, note := range m.Notes {
		receipt := Receipt{Listed: s.describe(m, i, followed, files), Note: note.Note}
		if r := note.Result; r != nil {
			receipt.Check, receipt.Versions, receipt.Excerpts = r.Check, r.Versions, r.Excerpts
			if at := slices.IndexFunc(review.Files, r.isAbout); at >= 0 && len(r.Parts) > 0 {
				receipt.Undone = r.isUndoneIn(review.Files[at])
				receipt.StandsAlone = r.Versions.Before != "" && r.Versions.After != "" && claims[r.Versions.File].areAlone(r.Parts)
			}
		}
		receipts.Receipts = append(receipts.Receipts, receipt)
	}
	for _, file := range review.Files {
		switch claim := claims[file.File]; {
		case claim == nil || len(claim.notes) == 0 && !claim.isWhole:
			receipts.Others = append(receipts.Others, OtherChanges{File: file.File, Additions: file.Additions, Deletions: file.Deletions})
		case !claim.isWhole && claim.differences > len(claim.notes):
			receipts.Others = append(receipts.Others, OtherChanges{File: file.File, Differences: claim.differences - len(claim.notes)})
		}
	}
	return receipts, nil
}

func (r *result) isAbout(file changes.File) bool {
	return r.Versions != nil && r.Versions.File == file.File
}

func (r *result) isUndoneIn(file changes.File) bool {
	for i, part := range r.Parts {
		_, isUndone := slices.BinarySearch(file.UndoneParts, part)
		if !file.Undone && !isUndone && (r.Hunks == nil || !slices.Contains(file.UndoneHunks, r.Hunks[i])) {
			return false
		}
	}
	return true
}

// claim is the differences in one file that belong to notes.
type claim struct {
	// notes counts those of each difference.
	notes       map[string]int
	differences int
	// isWhole says that a note's change cannot be told from others in the file.
	isWhole bool
}

func claimsIn(m message) map[string]*claim {
	claims := map[string]*claim{}
	for _, note := range m.Notes {
		r := note.Result
		if r == nil || r.Versions == nil {
			continue
		}
		c := claims[r.Versions.File]
		if c == nil {
			c = &claim{notes: map[string]int{}}
			claims[r.Versions.File] = c
		}
		c.differences, c.isWhole = max(c.differences, r.Differences), c.isWhole || len(r.Parts) == 0 && (r.Outcome == Changed || r.Outcome == Gone)
		for _, part := range r.Parts {
			c.notes[part]++
		}
	}
	return claims
}

func (c *claim) areAlone(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return c.notes[part] > 1 })
}
