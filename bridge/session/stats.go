package session

import (
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/catalog"
	"github.com/pi-easel/pi-easel/rpc"
)

// Stats counts what is on a session's active branch.
type Stats struct {
	File      string      `json:"file,omitempty"` // absent until Pi has written it
	Prompts   int         `json:"prompts"`
	Replies   int         `json:"replies"`
	ToolCalls int         `json:"toolCalls"`
	Tokens    chat.Tokens `json:"tokens"`
	Cost      float64     `json:"cost"`
}

// Stats reads the whole branch. It starts no Pi.
func (s *Session) Stats() (Stats, error) {
	summary, err := s.Summary()
	if err != nil {
		return Stats{}, err
	}
	view, err := s.View()
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{File: summary.Path}
	for message, err := range view.All() {
		if err != nil {
			return Stats{}, err
		}
		stats.add(message)
	}
	return stats, nil
}

func (s *Stats) add(message chat.Message) {
	if message.Info.Kind != "" {
		return
	}
	if message.Info.Role == chat.RoleUser {
		s.Prompts++
		return
	}
	s.Replies++
	for _, part := range message.Parts {
		if part.Type == chat.PartTool {
			s.ToolCalls++
		}
	}
	s.Cost += message.Info.Cost
	used := message.Info.Tokens
	s.Tokens.Input += used.Input
	s.Tokens.Output += used.Output
	s.Tokens.Reasoning += used.Reasoning
	s.Tokens.Cache.Read += used.Cache.Read
	s.Tokens.Cache.Write += used.Cache.Write
}

// describe completes the state of a session that no Pi here holds with what its file tells.
func (v View) describe(state events.State, models *catalog.Cache) (_ events.State, err error) {
	if v.running {
		state.Status = events.Busy
	}
	if recorded := v.transcript.Models(v.leaf); recorded.Last.ModelID != "" {
		answering, _ := models.Model(rpc.ModelRef(recorded.Last))
		state.Model, state.Context = new(sessionModel(recorded, models.Model)), v.contextUsage(answering.ContextWindow)
	} else {
		state.Model = models.DefaultModel(v.transcript.Position(v.leaf).Directory)
	}
	state.Thinking, err = v.transcript.Thinking(v.leaf)
	return state, err
}

// contextUsage is the context that the last reply used, or nil if the model's window is not known.
func (v View) contextUsage(window int64) *rpc.ContextUsage {
	recent, _, err := v.Page("", 4)
	if err != nil || window == 0 {
		return nil
	}
	usage := &rpc.ContextUsage{ContextWindow: window}
	for _, message := range slices.Backward(recent) {
		if message.Info.Kind == chat.KindCompaction {
			break
		}
		if reply := message.Info.Assistant; reply != nil && reply.Error == nil && message.Info.Kind == "" {
			used := reply.Tokens.Input + reply.Tokens.Output + reply.Tokens.Reasoning + reply.Tokens.Cache.Read + reply.Tokens.Cache.Write
			usage.Tokens, usage.Percent = &used, new(100*float64(used)/float64(window))
			break
		}
	}
	return usage
}
