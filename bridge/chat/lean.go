package chat

import (
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// What a lean message keeps, in bytes.
const (
	leanText   = 64 << 10
	leanOutput = 2 << 10
	leanObject = 4 << 10 // of a tool's input or metadata
	leanMember = 512     // of each member of an object that is over leanObject
)

// Lean is m without its bulk: long texts and tool data are cut, images are left out, and each
// part that lost something is marked as deferred. m is left as it was.
func (m Message) Lean() Message {
	streaming := m.Info.Assistant != nil && m.Info.Finish == ""
	m.Parts = slices.Clone(m.Parts)
	for i := range m.Parts {
		part := &m.Parts[i]
		if !streaming { // deltas would be appended to the cut text
			part.cutText(&part.Text, leanText)
		}
		if part.URL != nil {
			part.URL, part.Deferred = new(""), true
		}
		if part.State != nil {
			part.cutState()
		}
	}
	return m
}

func (p *Part) cutState() {
	state := *p.State
	p.State = &state
	p.cutText(&state.Output, leanOutput)
	p.cutText(&state.Error, leanOutput)
	p.cutObject(&state.Input)
	p.cutObject(&state.Metadata)
	state.Attachments = slices.Clone(state.Attachments)
	for i := range state.Attachments {
		state.Attachments[i].URL, state.Attachments[i].Deferred, p.Deferred = new(""), true, true
	}
}

func (p *Part) cutText(text **string, limit int) {
	if *text != nil && len(**text) > limit {
		*text, p.Deferred = new(prefix(**text, limit)), true
	}
}

// cutObject keeps the short members, such as a path, that a closed tool card shows.
func (p *Part) cutObject(data *json.RawMessage) {
	if len(*data) <= leanObject {
		return
	}
	kept, size := object{}, 0
	gjson.ParseBytes(*data).ForEach(func(key, value gjson.Result) bool {
		switch {
		case len(key.Str) > leanMember:
		case len(value.Raw) <= leanMember:
			kept[key.Str] = json.RawMessage(value.Raw)
		case value.Type == gjson.String:
			kept.set(key.Str, prefix(value.Str, leanMember))
		}
		size += len(key.Str) + len(kept[key.Str])
		return size < leanObject
	})
	*data, p.Deferred = kept.encode(), true
}

// prefix is at most limit bytes of text, in whole characters.
func prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
