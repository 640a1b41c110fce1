// Package unsent keeps what the user has typed until a transcript has it: each session's draft, and
// its prompts that are on their way.
//
// A session's draft and prompts are in one file, so that text moves between them in one step, and
// no crash leaves it in both places or in neither.
package unsent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// Record is all that is unsent in one session.
type Record struct {
	Version int `json:"version"`
	// These three describe the session, which may have no file.
	Directory string `json:"directory"`
	Title     string `json:"title,omitempty"`
	Created   int64  `json:"created,omitempty"`

	Draft   Draft    `json:"draft"`
	Prompts []Prompt `json:"prompts,omitempty"`
	// Returned are the prompts whose text is in the draft again.
	Returned []Prompt `json:"returned,omitempty"`
	// NextModel is what the user has chosen for the next prompt. It outlasts the draft.
	NextModel *events.ModelChoice `json:"nextModel,omitempty"`
	// AddedAt has the revision at which each image and each note's content entered the draft, by the name of its file.
	AddedAt map[string]int64 `json:"addedAt,omitempty"`

	// ReadsFail marks a record that [Store.Read] took from memory because the process can open no file
	// just now. Nothing may then be concluded from a lease or a transcript that seems to be missing.
	ReadsFail bool `json:"-"`
}

// Draft is the content of a session's composer.
type Draft struct {
	Text   string  `json:"text"`
	Images []Image `json:"images"`
	Notes  []Note  `json:"notes,omitempty"`
	// Revision is zero for an empty draft. Otherwise each edit gives it a value that it has not had before.
	Revision int64 `json:"revision"`
}

func (d Draft) isBlank() bool { return d.Text == "" && len(d.Images) == 0 && len(d.Notes) == 0 }

// Stage is how far a prompt has come.
type Stage string

// The stages, in order.
const (
	Sending  Stage = "sending" // it has no Pi yet
	InOutbox Stage = "outbox"  // its Pi cannot take it yet
	WithPi   Stage = "withPi"
)

// Prompt is a message that was sent and is not in the transcript.
type Prompt struct {
	ID     string  `json:"id"`
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	Notes  []Note  `json:"notes,omitempty"`

	Stage Stage `json:"stage,omitempty"`
	// Process is the prompt's Pi or, while it has none, the sidecar that is sending it.
	Process registry.Process `json:"process,omitzero"`
	// FromPi marks one that no client sent, but that was found in Pi's queue.
	FromPi bool `json:"fromPi,omitempty"`

	Delivery string        `json:"delivery,omitempty"`
	Model    *rpc.ModelRef `json:"model,omitempty"`
	Thinking string        `json:"thinking,omitempty"`

	// Selection is kept while the prompt is in the outbox. A record that has been read
	// has only SelectionDigest, which names its file, until [Store.LoadPrompt].
	Selection       *rpc.PreStepResult `json:"selection,omitempty"`
	SelectionDigest string             `json:"selectionDigest,omitempty"`
}

// ErrStale refuses an edit that was meant for another revision of the draft.
var ErrStale = refusal.Coded(refusal.ErrConflict, "draft-changed", "the draft has changed meanwhile; read it again")

// Edit replaces the draft with next, which names the revision that it was made from. Nil images and nil
// notes stay as they are. An image without a URL, or a note without elements, is one that the draft has.
func (r *Record) Edit(next Draft) (err error) {
	if next.Revision != r.Draft.Revision {
		return ErrStale
	}
	images, notes := r.Draft.Images, r.Draft.Notes
	if next.Images != nil {
		images, err = editImages(images, next.Images)
	}
	if next.Notes != nil && err == nil {
		notes, err = editNotes(notes, next.Notes)
	}
	if err == nil {
		r.setDraft(next.Text, images, notes)
	}
	return err
}

func (r *Record) setDraft(text string, images []Image, notes []Note) {
	// The time keeps a revision from coming round again after the draft has been empty.
	revision := max(r.Draft.Revision+1, time.Now().UnixMicro())
	r.Draft = Draft{Text: text, Images: images, Notes: notes, Revision: revision}
	if r.Draft.isBlank() {
		r.Draft, r.Returned = Draft{}, nil
	}
	r.Returned = slices.DeleteFunc(r.Returned, func(p Prompt) bool { return !strings.Contains(text, p.Text) })

	addedAt := make(map[string]int64, len(images)+len(notes))
	for _, image := range images {
		addedAt[image.ID] = cmp.Or(r.AddedAt[image.ID], revision)
	}
	for _, note := range notes {
		addedAt[note.Digest] = cmp.Or(r.AddedAt[note.Digest], revision)
	}
	r.AddedAt = addedAt
}

// Add records a prompt. If it names a revision, the prompt is the draft, which becomes empty.
// A prompt that had been returned leaves the draft again instead. Its notes leave the draft in any case.
func (r *Record) Add(prompt Prompt, revision *int64) error {
	if r.Find(prompt.ID) != nil {
		return refusal.Coded(refusal.ErrConflict, "prompt-taken", "this prompt has been sent already, to a Pi that is not connected here")
	}
	copyFilenames(prompt.Images, r.Draft.Images)
	if wasReturned := r.unreturn(prompt.ID); revision != nil && !wasReturned {
		if err := r.Edit(Draft{Revision: *revision, Images: []Image{}}); err != nil {
			return err
		}
	}
	if rest := withoutNotes(r.Draft.Notes, prompt.Notes); len(rest) < len(r.Draft.Notes) {
		r.setDraft(r.Draft.Text, r.Draft.Images, rest)
	}
	r.Prompts = append(r.Prompts, prompt)
	return nil
}

// Find returns the prompt with an id, or nil.
func (r *Record) Find(id string) *Prompt {
	if i := indexOfPrompt(r.Prompts, id); i >= 0 {
		return &r.Prompts[i]
	}
	return nil
}

// FindReturned is [Record.Find] for a prompt that is in the draft again.
func (r *Record) FindReturned(id string) *Prompt {
	if i := indexOfPrompt(r.Returned, id); i >= 0 {
		return &r.Returned[i]
	}
	return nil
}

// Remove forgets a prompt.
func (r *Record) Remove(id string) {
	r.Prompts = slices.DeleteFunc(r.Prompts, func(p Prompt) bool { return p.ID == id })
}

// separator stands between the texts in a draft, as it does when Pi returns its queue to its editor.
const separator = "\n\n"

// Return moves prompts to the start of the draft, in the order in which they were sent, and lists their texts.
func (r *Record) Return(ids ...string) (texts []string) {
	var images []Image
	var notes []Note
	before := len(r.Prompts)
	r.Prompts = slices.DeleteFunc(r.Prompts, func(p Prompt) bool {
		if !slices.Contains(ids, p.ID) {
			return false
		}
		r.Returned = append(r.Returned, Prompt{ID: p.ID, Text: p.Text, Images: p.Images, Notes: p.Notes})
		notes = append(notes, withoutNotes(p.Notes, slices.Concat(notes, r.Draft.Notes))...)
		if images = append(images, p.Images...); p.Text != "" {
			texts = append(texts, p.Text)
		}
		return true
	})
	if len(r.Prompts) < before {
		r.setDraft(join(strings.Join(texts, separator), r.Draft.Text), append(images, r.Draft.Images...), append(notes, r.Draft.Notes...))
	}
	return texts
}

// ReturnNotes forgets a prompt whose text and images are elsewhere, and moves its notes to the draft.
func (r *Record) ReturnNotes(id string) {
	if prompt := r.Find(id); prompt != nil && len(prompt.Notes) > 0 {
		prompt.Text, prompt.Images = "", nil
		r.Return(id)
	}
	r.Remove(id)
}

// unreturn takes a returned prompt out of the draft, and reports whether it was still there.
func (r *Record) unreturn(id string) bool {
	i := indexOfPrompt(r.Returned, id)
	if i < 0 {
		return false
	}
	prompt, images := r.Returned[i], r.Draft.Images
	r.Returned = slices.Delete(r.Returned, i, i+1)
	for _, image := range prompt.Images {
		if at := indexOfImage(images, image); at >= 0 {
			images = slices.Delete(images, at, at+1)
		}
	}
	// Padded, so that only a whole paragraph matches, and not a word of another.
	text := strings.Replace(separator+r.Draft.Text+separator, separator+prompt.Text+separator, separator, 1)
	r.setDraft(strings.TrimSuffix(strings.TrimPrefix(text, separator), separator), images, withoutNotes(r.Draft.Notes, prompt.Notes))
	return true
}

func join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}

func (r *Record) empty() bool {
	return r.Draft.Revision == 0 && len(r.Prompts) == 0 && r.NextModel == nil
}

// images lists the images that the record needs.
func (r *Record) images() (images []*Image) {
	add := func(list []Image) {
		for i := range list {
			images = append(images, &list[i])
		}
	}
	add(r.Draft.Images)
	for _, prompt := range slices.Concat(r.Prompts, r.Returned) {
		add(prompt.Images)
	}
	return images
}

// notes lists the notes that the record needs.
func (r *Record) notes() (notes []*Note) {
	add := func(list []Note) {
		for i := range list {
			notes = append(notes, &list[i])
		}
	}
	add(r.Draft.Notes)
	for _, prompt := range slices.Concat(r.Prompts, r.Returned) {
		add(prompt.Notes)
	}
	return notes
}

func promptID(prompt Prompt) string { return prompt.ID }

func indexOfPrompt(prompts []Prompt, id string) int {
	return slices.IndexFunc(prompts, func(p Prompt) bool { return p.ID == id })
}
