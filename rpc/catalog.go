package rpc

import (
	"cmp"
	"encoding/json"
)

// Catalog is what a Pi offers in its folder.
type Catalog struct {
	Current  *ModelRef `json:"current,omitempty"`
	Models   []Model   `json:"models"`
	Tools    []Tool    `json:"tools"`
	Commands []Command `json:"commands"`
	// Default is the model that Pi's settings give a new session, if they name one.
	Default *ModelRef `json:"default,omitempty"`
}

// Model finds a model that Pi offers.
func (c Catalog) Model(ref ModelRef) (Model, bool) {
	for _, model := range c.Models {
		if model.Ref() == ref {
			return model, true
		}
	}
	return Model{}, false
}

// NewSessionModel is the model that a new session starts with, or nil if Pi has none.
func (c Catalog) NewSessionModel() *ModelRef { return cmp.Or(c.Default, c.Current) }

// Model is one that Pi has a key for.
type Model struct {
	ID             string   `json:"id"`
	Name           string   `json:"name"`
	Provider       string   `json:"provider"`
	ProviderName   string   `json:"providerName"`
	API            string   `json:"api"`
	ContextWindow  int64    `json:"contextWindow"`
	MaxTokens      int64    `json:"maxTokens"`
	Reasoning      bool     `json:"reasoning"`
	Images         bool     `json:"images"`
	ThinkingLevels []string `json:"thinkingLevels"`
	Cost           struct {
		Input      float64 `json:"input"`
		Output     float64 `json:"output"`
		CacheRead  float64 `json:"cacheRead"`
		CacheWrite float64 `json:"cacheWrite"`
	} `json:"cost"`
	// Virtual models route each request to another model.
	Virtual bool `json:"virtual,omitempty"`
	// Hidden models are left out of Pi's picker by enabledModels or --models. They can still be named.
	Hidden bool `json:"hidden,omitempty"`
}

// Ref names the model.
func (m Model) Ref() ModelRef { return ModelRef{ProviderID: m.Provider, ModelID: m.ID} }

// Tool is one that the model can call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Command is an extension's command, a prompt template or a skill.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"` // extension, prompt or skill
	Path        string `json:"path"`
	Scope       string `json:"scope"`
}
