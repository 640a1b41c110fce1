package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/git/task"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/prompts"
	"github.com/pi-easel/pi-easel/bridge/surface"
	"github.com/pi-easel/pi-easel/bridge/unsent"
)

// maxWays is as many as fit side by side.
const maxWays = 4

// SendToTasks makes a task of the session's project for each way, and sends each the prompt with the notes of the
// session's draft. It returns once the tasks hold their prompts, and makes all of them or none.
func (c Composer) SendToTasks(ctx context.Context, prompt Prompt, ways []events.ModelChoice) ([]chat.Session, error) {
	if len(ways) == 0 || len(ways) > maxWays {
		return nil, refusal.New(refusal.ErrInvalid, "give 1 to %d ways", maxWays)
	}
	s := c.session
	if wasSending := s.sendingToTasks.Swap(true); wasSending {
		return nil, unsent.ErrStale
	}
	defer s.sendingToTasks.Store(false)
	ctx = context.WithoutCancel(ctx) // the user may walk away at once
	info, draft, err := c.draftFor(ctx, &prompt)
	if err != nil {
		return nil, err
	}
	made, err := c.createWays(ctx, info.Project, titleFor(prompt.Text, draft.Notes), len(ways))
	for i := 0; i < len(made) && err == nil; i++ {
		prompt.Model, prompt.Thinking = ways[i].Model, ways[i].Thinking
		err = c.sendCopy(ctx, made[i], prompt, draft.Notes)
	}
	if err != nil {
		return nil, errors.Join(err, s.sessions.Tasks().discard(ctx, made))
	}
	left := unsent.Draft{Text: draft.Text, Notes: []unsent.Note{}, Revision: draft.Revision}
	if prompt.Draft != nil {
		left.Text, left.Images = "", []unsent.Image{}
	}
	_, _ = c.SetDraft(ctx, left) // one that has been edited meanwhile stays as it is
	return made, nil
}

// draftFor checks a prompt, and reads the draft whose notes go with it.
func (c Composer) draftFor(ctx context.Context, prompt *Prompt) (info chat.Session, draft unsent.Draft, err error) {
	if info, err = c.open(ctx); err != nil {
		return info, draft, err
	}
	switch draft, err = c.Draft(ctx, 0); {
	case err != nil:
	case prompt.Draft != nil && *prompt.Draft != draft.Revision:
		err = unsent.ErrStale
	case strings.TrimSpace(prompt.Text) == "" && len(prompt.Images)+len(draft.Notes) == 0:
		err = prompts.ErrEmpty
	default:
		err = prompt.ValidateSelections(c.session.surfaceIn(info.Directory))
	}
	return info, draft, err
}

func (c Composer) createWays(ctx context.Context, project, title string, count int) (made []chat.Session, err error) {
	label, group := task.Label{Title: title}, newID()
	for way := 1; way <= count; way++ {
		if count > 1 {
			label.Group, label.Way = group, way
		}
		info, err := c.session.sessions.Tasks().Create(ctx, project, label)
		if err != nil {
			return made, err
		}
		made = append(made, info)
	}
	return made, nil
}

// sendCopy gives a task's session the prompt, whose selections and notes then name the task's own files.
func (c Composer) sendCopy(ctx context.Context, to chat.Session, prompt Prompt, notes []unsent.Note) error {
	target := c.session.sessions.Open(to.ID, to.Directory)
	from, into := c.session.task(), target.task()
	move := func(path string) string {
		if from != nil {
			path = from.ToProject(path)
		}
		return into.FromProject(path)
	}
	notes, prompt.Front = slices.Clone(notes), nil
	prompt.Selections = append([]surface.Selection{}, prompt.Selections...)
	for i := range notes {
		notes[i].Resource = notes[i].Resource.Moved(move)
	}
	for i := range prompt.Selections {
		prompt.Selections[i].Resource = prompt.Selections[i].Resource.Moved(move)
	}
	draft, err := target.Composer().SetDraft(ctx, unsent.Draft{Notes: notes})
	if err != nil {
		return err
	}
	prompt.Draft = &draft.Revision
	return target.Composer().post(ctx, prompt)
}

// Way is how one of the tasks that try the same prompt has gone.
type Way struct {
	Session chat.Session   `json:"session"`
	Model   *chat.ModelRef `json:"model,omitempty"`
	// Answer is the last text that the model wrote, and Failure is set if its last reply ended in one.
	Answer  string      `json:"answer"`
	Failure *chat.Error `json:"failure,omitempty"`
	// Duration adds up the time from each prompt to the end of its last reply, in milliseconds.
	Duration int64 `json:"duration"`
}

// Ways describes the tasks that were made together with this one, itself among them, in their order.
func (t Task) Ways() ([]Way, error) {
	own, err := t.Info()
	if err != nil {
		return nil, err
	}
	sessions, ways := t.session.sessions, []Way{}
	others := slices.DeleteFunc(sessions.Tasks().List(), func(other TaskInfo) bool {
		return other.Deleted != 0 || other.ID != own.ID && (own.Group == "" || other.Group != own.Group)
	})
	slices.SortFunc(others, func(a, b TaskInfo) int { return a.Way - b.Way })
	for _, other := range others {
		way, err := describeWay(sessions.Open(other.ID, other.Directory))
		if err != nil {
			return nil, err
		}
		ways = append(ways, way)
	}
	return ways, nil
}

func describeWay(s *Session) (Way, error) {
	summary, summaryErr := s.Summary()
	view, viewErr := s.View()
	if err := errors.Join(summaryErr, viewErr); err != nil {
		return Way{}, err
	}
	way, countedTo := Way{Session: summary.Session}, int64(0)
	for message, err := range view.All() {
		if err != nil {
			return Way{}, err
		}
		switch info := message.Info; {
		case info.Kind != "":
		case info.Assistant == nil:
			countedTo = info.Time.Created
		default:
			ended := max(info.Time.Completed, info.Time.Created, countedTo)
			way.Duration, countedTo = way.Duration+ended-countedTo, ended
			way.Model, way.Failure = &chat.ModelRef{ProviderID: info.ProviderID, ModelID: info.ModelID}, info.Error
			if text := textOf(message); text != "" {
				way.Answer = text
			}
		}
	}
	return way, nil
}

func textOf(message chat.Message) string {
	var texts []string
	for _, part := range message.Parts {
		if part.Type == chat.PartText && part.Text != nil {
			texts = append(texts, *part.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n"))
}
