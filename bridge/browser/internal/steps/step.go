// Package steps carries out the agent's steps in a tab, with real input.
//
// A step waits until its target is there, alone, still and uncovered, and fails with the reason if it never is. Only
// documents from loopback are read or acted on.
package steps

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The limits of one run.
const (
	MaxSteps      = 100
	maxTargetSize = 1000
	maxValueSize  = 100_000
)

// Step is one action, as the model writes it.
type Step struct {
	Action string `json:"action"`
	// Target is an id from the outline, a CSS selector, or "text=" and what an element says.
	Target string `json:"target,omitempty"`
	Value  Value  `json:"value,omitempty"`
}

// Value is text, which a model may write as a number.
type Value string

// UnmarshalJSON takes any other JSON than a string as it is spelled.
func (v *Value) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) || string(data) == "null" {
		return json.Unmarshal(data, (*string)(v))
	}
	*v = Value(data)
	return nil
}

func (s Step) String() string {
	if s.Target == "" {
		return strings.TrimSpace(fmt.Sprintf("%s %.100s", s.Action, s.Value))
	}
	return fmt.Sprintf("%s %.100q", s.Action, s.Target)
}

// Validate refuses a list with a step that could never run, so that a run does not stop halfway for a misspelling.
func Validate(list []Step) error {
	if len(list) > MaxSteps {
		return fmt.Errorf("a run has at most %d steps", MaxSteps)
	}
	for i, step := range list {
		if _, err := parse(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func parse(step Step) (action, error) {
	parseAction, known := actions[step.Action]
	switch {
	case !known:
		return nil, fmt.Errorf("there is no action %.40q; the actions are %s", step.Action, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	case len(step.Target) > maxTargetSize || len(step.Value) > maxValueSize:
		return nil, fmt.Errorf("a target has at most %d bytes, and a value %d", maxTargetSize, maxValueSize)
	case step.Target == "" && slices.Contains([]string{"click", "fill", "select", "hover"}, step.Action):
		return nil, fmt.Errorf("%s needs a target", step.Action)
	}
	return parseAction(step.Target, string(step.Value))
}

// AwaitsPage reports whether the step only waits for the page to show something, which may be for the user to bring about.
func (s Step) AwaitsPage() bool { return s.Action == "wait" && s.Target != "" }

// DialogAnswer says how to answer a dialog that the step causes: whether to accept it, and with what text.
func (s Step) DialogAnswer() (accept bool, text string) {
	if s.Action != "click" {
		return true, ""
	}
	return s.Value != "dismiss", string(s.Value)
}
