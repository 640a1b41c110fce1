package unsent

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/surface"
)

// The methods in this file read content from its files. They fail if a file cannot be read now. They go on without a
// file only if it is proved to be lost: it does not exist, or it does not hold what was written.

// LoadDraft returns a session's draft with the content of its images and notes. A caller that has the draft at
// revision since gets no content that it has already. With zero it gets all.
func (s *Store) LoadDraft(id string, since int64) (Draft, error) {
	for {
		record, err := s.Read(id)
		if err != nil {
			return Draft{}, err
		}
		draft, whole, err := s.files(id).loadDraft(record, since)
		if err != nil || whole {
			return draft, err
		}
		// No lock is held, so a missing file is lost only if the draft still names it.
		again, err := s.Read(id)
		if err != nil || again.Draft.Revision == draft.Revision {
			return draft, err
		}
	}
}

func (f files) loadDraft(record Record, since int64) (draft Draft, whole bool, err error) {
	isKnown := func(digest string) bool {
		addedAt, ok := record.AddedAt[digest]
		return ok && addedAt <= since
	}
	draft, whole = Draft{Text: record.Draft.Text, Images: []Image{}, Revision: record.Draft.Revision}, true
	for _, image := range record.Draft.Images {
		found := true
		if !isKnown(image.ID) {
			image, found, err = f.loadImage(image)
		}
		if err != nil {
			return Draft{}, false, err
		}
		if found {
			draft.Images = append(draft.Images, image)
		}
		whole = whole && found
	}
	for _, note := range record.Draft.Notes {
		loaded, found := note.Note, true
		if !isKnown(note.Digest) {
			loaded, found, err = f.loadNote(note)
		}
		if err != nil {
			return Draft{}, false, err
		}
		draft.Notes = append(draft.Notes, Note{Note: loaded})
		whole = whole && found
	}
	return draft, whole, nil
}

// LoadImages returns a copy of a record's images with their URLs. It leaves out any that is lost.
func (s *Store) LoadImages(id string, images []Image) (loaded []Image, err error) {
	for _, image := range images {
		image, found, err := s.files(id).loadImage(image)
		if err != nil {
			return nil, err
		}
		if found {
			loaded = append(loaded, image)
		}
	}
	return loaded, nil
}

// LoadPromptImage returns an image of one of a session's prompts, with its URL.
func (s *Store) LoadPromptImage(id, imageID string) (Image, error) {
	record, err := s.Read(id)
	if err != nil {
		return Image{}, err
	}
	for _, prompt := range record.Prompts {
		if at := indexOfImage(prompt.Images, Image{ID: imageID}); at >= 0 {
			image, found, err := s.files(id).loadImage(prompt.Images[at])
			if found || err != nil {
				return image, err
			}
		}
	}
	return Image{}, refusal.New(refusal.ErrNotFound, "no queued prompt has the image %.40q", imageID)
}

// LoadNotes returns a record's notes with their content. A note whose content is lost says so, and keeps its comment.
// Call it in the edit that moves the notes to a prompt, so that they stay in the draft if it fails.
func (s *Store) LoadNotes(id string, notes []Note) (loaded []surface.Note, err error) {
	for _, note := range notes {
		whole, _, err := s.files(id).loadNote(note)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, whole)
	}
	return loaded, nil
}

// LoadPrompt returns a prompt with its images and its selection, which are needed to send it from the outbox.
func (s *Store) LoadPrompt(id string, prompt Prompt) (Prompt, error) {
	images, err := s.LoadImages(id, prompt.Images)
	if err != nil {
		return prompt, err
	}
	prompt.Images = images
	if prompt.Selection != nil || prompt.SelectionDigest == "" {
		return prompt, nil
	}
	content, err := readContent(s.files(id).selections(), prompt.SelectionDigest)
	if err != nil {
		return prompt, err
	}
	// The selection has the text of the prompt's notes, so the prompt must not go without it.
	if err := json.Unmarshal(content, &prompt.Selection); err != nil {
		return prompt, fmt.Errorf("the selection of a queued prompt is lost: %w", err)
	}
	return prompt, nil
}

func (f files) loadImage(image Image) (loaded Image, found bool, err error) {
	if image.URL != "" {
		return image, true, nil
	}
	content, err := readContent(f.images(), image.ID)
	if err != nil {
		return image, false, err
	}
	if len(content) != image.Size {
		slog.Warn("an unsent image is lost", "session", f.id, "image", image.ID)
		return image, false, nil
	}
	image.URL = string(content)
	return image, true, nil
}

func (f files) loadNote(note Note) (loaded surface.Note, found bool, err error) {
	if note.hasContent() {
		return note.Note, true, nil
	}
	content, err := readContent(f.selections(), note.Digest)
	if err != nil {
		return loaded, false, err
	}
	if json.Unmarshal(content, &loaded) != nil {
		slog.Warn("the content of an unsent note is lost", "session", f.id, "note", note.ID)
		return note.withLostContent(), false, nil //nolint:nilerr // reading it again would not help
	}
	return withEdits(loaded, note.Note), true, nil
}

// readContent returns nothing for a file that does not exist.
func readContent(dir, name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(dir, filepath.Base(name)))
	if isAbsent(err) {
		return nil, nil
	}
	return content, err
}
