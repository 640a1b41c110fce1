package surface

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// readWindow is short so that context never delays the user's message.
const readWindow = 600 * time.Millisecond

// detailVersion is the format of what is stored with a message in Pi's session.
const detailVersion = 1

// maxOriginalBytes bounds what one mention adds to Pi's session. A larger one is followed by its ids alone.
const maxOriginalBytes = 256 << 10

// Sender is what a message's client says about it. It is empty for a message from the terminal.
type Sender struct {
	ClientID string // the browser that the message comes from
	Language string // of the mentions
	// Selections are what was selected when the message was sent. If they are nil, a page is asked for them.
	Selections []Selection
	// Front has the paths of the documents that were on screen. It counts only together with Selections.
	Front []string
}

// ValidateSelections refuses what would be refused as a poll's answer. It also makes the paths absolute, so it
// must come before [Broker.PreStep].
func (from *Sender) ValidateSelections(s Session) (err error) {
	from.Selections, err = validSelections(from.Selections, s)
	if err != nil {
		return refusal.Coded(refusal.ErrInvalid, "selection-invalid", "the message was not sent, because its selections are not valid: %v", err)
	}
	return nil
}

// PreStep returns what the selection adds to one input. It cannot fail: if a page is asked and gives no valid answer,
// the result has a warning, and its detail marks the message.
func (b *Broker) PreStep(ctx context.Context, s Session, from Sender) rpc.PreStepResult {
	var err error
	b.Queue.prefer(s.ID, from.ClientID)
	if from.Selections == nil {
		if from.ClientID == "" {
			b.Queue.preferLastUsed(ctx, s.ID)
		}
		from.Selections, from.Front, err = b.Queue.readSelections(ctx, s, selectionRequest{Purpose: purposeSend}, readWindow)
	}
	b.Tools.targets.recordSend(s.ID, from.Front)

	result := rpc.PreStepResult{Tools: b.Queue.wasShown(s.ID)}
	if failure, failed := errors.AsType[*rpc.Error](err); failed && failure.Reason != NotOpen {
		return markDropped(result, failure)
	}
	viewed, selections := splitViewed(s, from.Selections)
	if len(selections) == 0 && viewed == nil {
		return result
	}

	var records []chat.Selection
	var mentions []string
	for i := range selections {
		selections[i] = b.withCurrentLines(s.Directory, selections[i])
		selection := selections[i]
		record := selection.record(from.Language)
		if !isDocument(selection.Resource.Path) && sizeOf(selection.Elements) <= selectionBudget {
			record.Content, _ = json.Marshal(selection.quoted()) // it has been decoded from JSON
		}
		records, mentions = append(records, record), append(mentions, record.Mention)
		result.Images = append(result.Images, selection.imageBlocks()...)
	}
	result.Mention = strings.Join(mentions, " ")
	return withDetail(result, func(detail *chat.PiSelection) {
		detail.Text, detail.Selections, detail.Viewed = describeSelections(s, selections), records, viewed
	})
}

func markDropped(result rpc.PreStepResult, failure *rpc.Error) rpc.PreStepResult {
	reason := chat.PageFailed
	result.Warning = "The message went without the selection (" + failure.Message + ")."
	if failure.Reason == Undelivered || failure.Reason == Unknown {
		reason = chat.PageTimedOut
		result.Warning = "The message went without the selection: the page did not answer in time."
	}
	return withDetail(result, func(detail *chat.PiSelection) { detail.Dropped = reason })
}

// AddHiddenText puts text for the model alone after what a pre-step adds to an input.
func AddHiddenText(result rpc.PreStepResult, text string) rpc.PreStepResult {
	if text == "" {
		return result
	}
	return withDetail(result, func(detail *chat.PiSelection) { detail.Text = strings.TrimSpace(detail.Text + "\n" + text) })
}

// SelectedPaths lists the documents whose selection a pre-step adds to an input. Notes do not count.
func SelectedPaths(result rpc.PreStepResult) (paths []string) {
	for _, record := range detailOf(result).Selections {
		if record.Note == 0 {
			paths = append(paths, record.Path)
		}
	}
	return paths
}

func detailOf(result rpc.PreStepResult) chat.PiSelection {
	detail := chat.PiSelection{Version: detailVersion}
	_ = json.Unmarshal(result.Detail, &detail) // there may be none yet
	return detail
}

func withDetail(result rpc.PreStepResult, edit func(*chat.PiSelection)) rpc.PreStepResult {
	detail := detailOf(result)
	edit(&detail)
	result.Detail, _ = json.Marshal(detail) // all that it holds is valid JSON
	return result
}

func (s Selection) record(language string) chat.Selection {
	name := displayName(s.Resource)
	record := chat.Selection{
		Mention:  chat.Mention(name, s.count(), language),
		Surface:  s.Source,
		Document: name,
		Path:     s.Resource.Path,
		Place:    cut(s.Resource.Place, maxPathBytes),
	}
	if canKeep(s.Original) {
		record.Original = s.Original
	}
	for _, row := range s.Elements {
		record.Elements = append(record.Elements, gjson.GetBytes(row, "id").Str)
	}
	return record
}

// canKeep reports whether an original is small enough to store, and has rows that a page can look for.
func canKeep(o *chat.Original) bool {
	return o != nil && len(o.Elements) > 0 && sizeOf(o.Elements)+len(o.Anchor) <= maxOriginalBytes &&
		Rows{Elements: o.Elements}.validate() == nil
}

// quoted is what a mention keeps of a selection that is in no document.
func (s Selection) quoted() Selection {
	s.Images, s.Original = nil, nil
	return s
}

const maxDisplayRunes = 60

// displayName is a document's name with nothing in it that could end or disguise a mention.
func displayName(r Resource) string {
	for _, candidate := range []string{r.Display, filepath.Base(r.Path)} {
		name := []rune(strings.TrimSpace(strings.Map(dropUnsafe, candidate)))
		if len(name) > maxDisplayRunes {
			return string(name[:maxDisplayRunes-1]) + "…"
		}
		if len(name) > 0 {
			return string(name)
		}
	}
	return "document"
}

func dropUnsafe(r rune) rune {
	if r == '"' || r == '“' || r == '”' || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
		return -1
	}
	return r
}
