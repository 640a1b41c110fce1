package chat

import (
	"cmp"
	"slices"
)

const damageNotice = "Part of this session's file is damaged, so something may be missing here."

// Convert turns Pi's message m, which must be visible and comes after p, into the message that clients see.
//
// A reply takes the results that its tool calls have so far. It stays unfinished while it streams
// (stop reason "pending") or lacks a result, unless it was aborted or failed.
func (p Position) Convert(m *PiMessage, results ...*PiMessage) Message {
	p = p.After(m)
	added := m.selection()
	message := Message{
		Info: Info{
			ID:               p.MessageID,
			SessionID:        p.SessionID,
			Role:             RoleUser,
			Time:             MessageTime{Created: p.Created},
			Agent:            Agent,
			Selections:       added.Selections,
			SelectionDropped: added.Dropped,
		},
		Parts: []Part{},
	}
	switch m.Role {
	case RoleUser:
		message.Info.Model = &p.Model
		message.addContent(m.Content)
	case RoleCompaction:
		message.Info.Kind, message.Info.Model = KindCompaction, &p.Model
		mark := message.part(0, PartCompaction)
		mark.Auto = new(false) // Pi does not record who asked
		message.Parts = append(message.Parts, mark)
	case RoleAssistant:
		message.setAssistant(p, m)
		message.fillReply(m, results)
	default:
		message.setAssistant(p, m)
		message.fillOther(m)
	}
	return message
}

// setAssistant makes m an assistant message.
func (m *Message) setAssistant(p Position, from *PiMessage) {
	m.Ended = max(p.Created, from.Stored)
	m.Info.Role = RoleAssistant
	m.Info.Assistant = &Assistant{
		ParentID:   p.PromptID,
		ModelID:    p.Model.ModelID,
		ProviderID: p.Model.ProviderID,
		Mode:       Agent,
		Path:       Path{Cwd: p.Directory, Root: p.Directory},
		Cost:       from.Usage.Cost.Total,
		Tokens:     from.Usage.tokens(),
	}
}

// fillReply fills in what the model wrote.
func (m *Message) fillReply(from *PiMessage, results []*PiMessage) {
	m.Parts = append(m.Parts, m.part(stepStartIndex, PartStepStart))
	m.addContent(from.Content)
	if from.StopReason == StopPending {
		m.setTextSpans(0)
		return
	}
	m.setTextSpans(m.Ended)
	m.resolve(results)

	m.Info.Finish = cmp.Or(from.StopReason, "unknown")
	switch from.StopReason {
	case StopToolUse:
		m.Info.Finish = "tool-calls"
	case StopAborted:
		m.Info.Error = newError(AbortedError, cmp.Or(from.ErrorMessage, "Aborted"))
	case StopError:
		m.Info.Error = newError(APIError, cmp.Or(from.ErrorMessage, "The model call failed"))
		m.Info.Error.Data.Cause = causeOf(from.ErrorMessage)
	}
	if m.Info.Error != nil || !slices.ContainsFunc(m.Parts, Part.AwaitsResult) {
		m.complete()
	}
}

// fillOther fills in a message that neither the user nor the model wrote.
func (m *Message) fillOther(from *PiMessage) {
	m.Info.Finish, m.Info.Time.Completed = "stop", m.Ended
	switch from.Role {
	case RoleBash:
		m.Info.Kind = KindBash
		m.Parts = append(m.Parts, m.bashPart(from))
	case RoleCustom:
		m.Info.Kind = KindCustom
		m.addContent(from.Content)
	case RoleCompactionSummary:
		m.Info.Kind, m.Info.Summary = KindCompaction, true
		m.addContent(PiContent{{Type: BlockText, Text: from.Summary}})
	case RoleBranchSummary:
		m.Info.Kind = KindBranchSummary
		m.addContent(PiContent{{Type: BlockText, Text: from.Summary}})
	case RoleDamage:
		m.Info.Kind = KindDamage
		m.addContent(PiContent{{Type: BlockText, Text: damageNotice}})
	}
}

// Interrupt completes an unfinished reply that no Pi is working on any more: calls without a
// result become errors. Copies of m are left as they were.
func (m *Message) Interrupt() {
	if m.Info.Assistant == nil || m.Info.Time.Completed != 0 {
		return
	}
	m.Parts, m.Info.Assistant = slices.Clone(m.Parts), new(*m.Info.Assistant)
	if m.Info.Finish == "" {
		m.Info.Finish, m.Info.Error = StopAborted, newError(AbortedError, "Pi stopped before the reply was complete")
		m.setTextSpans(m.Ended)
	}
	m.complete()
}

func (m *Message) complete() {
	m.Info.Time.Completed = m.Ended
	for i, part := range m.Parts {
		switch {
		case part.AwaitsResult():
			m.Parts[i].State = &ToolState{
				Status:   ToolError,
				Metadata: interruptedMetadata,
				Input:    part.State.Input,
				Error:    new("The call was interrupted and has no result."),
				Time:     &Span{Start: m.Ended, End: m.Ended},
			}
		case part.Type == PartTool:
			m.Info.Time.Completed = max(m.Info.Time.Completed, part.State.Time.End)
		}
	}
	finish := m.part(stepFinishIndex, PartStepFinish)
	finish.Reason, finish.Cost, finish.Tokens = m.Info.Finish, new(m.Info.Cost), new(m.Info.Tokens)
	m.Parts = append(m.Parts, finish)
}

// addContent keeps empty blocks too: a part that a client saw start must not vanish.
func (m *Message) addContent(content PiContent) {
	for i, block := range content {
		if part, ok := m.blockPart(i, block); ok {
			m.Parts = append(m.Parts, part)
		}
	}
}

func (m *Message) blockPart(index int, block PiBlock) (part Part, ok bool) {
	switch block.Type {
	case BlockText:
		part = m.part(index, PartText)
		part.Text = new(block.Text)
	case BlockThinking:
		part = m.part(index, PartReasoning)
		part.Text, part.Time = new(block.Thinking), &Span{Start: m.Info.Time.Created}
	case BlockImage:
		part = m.imagePart(PartID(m.Info.ID, index), block)
	case BlockToolCall:
		return m.callPart(index, block), m.Info.Kind == "" && m.Info.Role == RoleAssistant
	default:
		return Part{}, false
	}
	return part, true
}

// StreamingPart is what one block of m becomes while m streams. ok is false if the block shows nothing.
func (m *Message) StreamingPart(index int, block PiBlock) (part Part, ok bool) {
	if part, ok = m.blockPart(index, block); part.Text != nil {
		part.Time = &Span{Start: m.Info.Time.Created}
	}
	return part, ok
}

// setTextSpans gives a reply's texts their span; OpenCode's clients print a text once it has an end.
func (m *Message) setTextSpans(end int64) {
	for i, part := range m.Parts {
		if part.Text != nil {
			m.Parts[i].Time = &Span{Start: m.Info.Time.Created, End: end}
		}
	}
}

func (m *Message) part(contentIndex int, partType string) Part {
	return Part{ID: PartID(m.Info.ID, contentIndex), SessionID: m.Info.SessionID, MessageID: m.Info.ID, Type: partType}
}

func (m *Message) imagePart(id string, image PiBlock) Part {
	return Part{
		ID: id, SessionID: m.Info.SessionID, MessageID: m.Info.ID, Type: PartFile,
		Mime: image.MimeType, URL: new("data:" + image.MimeType + ";base64," + image.Data),
	}
}

func newError(name, message string) *Error {
	return &Error{Name: name, Data: ErrorData{Message: message}}
}
