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
	"github.com/pi-easel/pi-easel/rpc"
)

// readWindow is short so that context never delays the user's message.
const readWindow = 600 * time.Millisecond

// detailVersion is the format of what is stored with a message in Pi's session.
const detailVersion = 1

// PreStep reads the selection for one input and returns what to add to it. It cannot fail: without an
// answer nothing is added, and the user gets a warning.
func (b *Broker) PreStep(ctx context.Context, s Session, language string) rpc.PreStepResult {
	result := rpc.PreStepResult{Tools: b.Attached(s.ID)}
	selections, err := b.readSelections(ctx, s, selectionRequest{Purpose: purposeSend}, readWindow)
	if failure, ok := errors.AsType[*rpc.Error](err); ok {
		switch failure.Reason {
		case NotOpen:
		case Undelivered, Unknown:
			result.Warning = "The message went without the selection: the page did not answer in time."
		default:
			result.Warning = "The message went without the selection (" + failure.Message + ")."
		}
	}
	viewed, selections := splitViewed(s, selections)
	if len(selections) == 0 && viewed == nil {
		return result
	}

	detail := chat.PiSelection{Version: detailVersion, Text: describeSelections(s, selections), Viewed: viewed}
	var mentions []string
	for _, selection := range selections {
		record := selection.record(language)
		detail.Selections = append(detail.Selections, record)
		mentions = append(mentions, record.Mention)
		result.Images = append(result.Images, selection.imageBlocks()...)
	}
	result.Mention = strings.Join(mentions, " ")
	result.Detail, _ = json.Marshal(detail) // it holds only strings
	return result
}

// AddHiddenText puts text for the model alone after what a pre-step adds to an input.
func AddHiddenText(result rpc.PreStepResult, text string) rpc.PreStepResult {
	if text == "" {
		return result
	}
	return withDetail(result, func(detail *chat.PiSelection) { detail.Text = strings.TrimSpace(detail.Text + "\n" + text) })
}

func withDetail(result rpc.PreStepResult, change func(*chat.PiSelection)) rpc.PreStepResult {
	detail := chat.PiSelection{Version: detailVersion}
	_ = json.Unmarshal(result.Detail, &detail) // there may be none yet
	change(&detail)
	result.Detail, _ = json.Marshal(detail) // it holds only strings and numbers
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
	for _, row := range s.Elements {
		record.Elements = append(record.Elements, gjson.GetBytes(row, "id").Str)
	}
	return record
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
