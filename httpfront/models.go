package httpfront

import "github.com/pi-easel/pi-easel/rpc"

// provider and model are the SDK's, with every field that it requires. Addresses and headers stay
// empty: they may hold keys.
type provider struct {
	ID      string           `json:"id"`
	Name    string           `json:"name"`
	Source  string           `json:"source"`
	Env     []string         `json:"env"`
	Options struct{}         `json:"options"`
	Models  map[string]model `json:"models"`
}

type model struct {
	ID         string `json:"id"`
	ProviderID string `json:"providerID"`
	Name       string `json:"name"`
	Status     string `json:"status"`
	API        struct {
		ID  string `json:"id"`
		URL string `json:"url"`
		NPM string `json:"npm"`
	} `json:"api"`
	Capabilities struct {
		Temperature bool       `json:"temperature"`
		Reasoning   bool       `json:"reasoning"`
		Attachment  bool       `json:"attachment"`
		ToolCall    bool       `json:"toolcall"`
		Interleaved bool       `json:"interleaved"`
		Input       modalities `json:"input"`
		Output      modalities `json:"output"`
	} `json:"capabilities"`
	Cost struct {
		Input  float64 `json:"input"`
		Output float64 `json:"output"`
		Cache  struct {
			Read  float64 `json:"read"`
			Write float64 `json:"write"`
		} `json:"cache"`
	} `json:"cost"`
	Limit struct {
		Context int64 `json:"context"`
		Output  int64 `json:"output"`
	} `json:"limit"`
	Options     struct{}            `json:"options"`
	Headers     struct{}            `json:"headers"`
	ReleaseDate string              `json:"release_date"`
	Variants    map[string]struct{} `json:"variants"`
}

type modalities struct {
	Text  bool `json:"text"`
	Image bool `json:"image"`
	Audio bool `json:"audio"`
	Video bool `json:"video"`
	PDF   bool `json:"pdf"`
}

func sdkModel(pi rpc.Model) model {
	m := model{ID: pi.ID, ProviderID: pi.Provider, Name: pi.Name, Status: "active", Variants: map[string]struct{}{}}
	m.API.ID = pi.API
	can := &m.Capabilities
	can.Reasoning, can.Attachment, can.ToolCall = pi.Reasoning, pi.Images, true
	can.Input, can.Output = modalities{Text: true, Image: pi.Images}, modalities{Text: true}
	m.Cost.Input, m.Cost.Output = pi.Cost.Input, pi.Cost.Output
	m.Cost.Cache.Read, m.Cost.Cache.Write = pi.Cost.CacheRead, pi.Cost.CacheWrite
	m.Limit.Context, m.Limit.Output = pi.ContextWindow, pi.MaxTokens
	for _, level := range variants(pi) {
		m.Variants[level] = struct{}{}
	}
	return m
}

// variants are the thinking levels, for a model that has a choice of them.
func variants(pi rpc.Model) []string {
	if !pi.Reasoning {
		return []string{}
	}
	return pi.ThinkingLevels
}
