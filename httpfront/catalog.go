package httpfront

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/gorilla/mux"

	"github.com/pi-easel/pi-easel/bridge/pi/catalog"

	"github.com/pi-easel/pi-easel/rpc"
)

// catalogRoutes list what Pi offers in a folder.
type catalogRoutes struct {
	scope
	cache *catalog.Cache
}

func (s catalogRoutes) register(r *mux.Router) {
	r.Handle("/config/providers", answer(fromCatalog(s, configuredProviders))).Methods(http.MethodGet)
	r.Handle("/provider", answer(fromCatalog(s, allProviders))).Methods(http.MethodGet)
	r.Handle("/api/easel/models", answer(fromCatalog(s, allModels))).Methods(http.MethodGet)
	r.Handle("/command", answer(fromCatalog(s, commands))).Methods(http.MethodGet)
	r.Handle("/skill", answer(fromCatalog(s, skills))).Methods(http.MethodGet)
	r.Handle("/experimental/tool", answer(fromCatalog(s, tools))).Methods(http.MethodGet)
	r.Handle("/experimental/tool/ids", answer(fromCatalog(s, toolIDs))).Methods(http.MethodGet)
}

// fromCatalog serves a view of what Pi offers in the request's folder.
func fromCatalog[T any](s catalogRoutes, shape func(rpc.Catalog) T) func(*http.Request) (T, error) {
	return func(r *http.Request) (T, error) {
		catalog, err := s.cache.Get(r.Context(), s.directory(r))
		return shape(catalog), err
	}
}

// currentFirst lists the models that Pi's picker shows, as clients expect them: they preselect the first.
func currentFirst(catalog rpc.Catalog) (models []rpc.Model) {
	for _, m := range catalog.Models {
		if catalog.Current != nil && *catalog.Current == m.Ref() {
			models = slices.Insert(models, 0, m)
		} else if !m.Hidden {
			models = append(models, m)
		}
	}
	return models
}

// ModelList is every model that Pi can use, and the one that a new session starts with.
type ModelList struct {
	Models  []ListedModel `json:"models"`
	Default *rpc.ModelRef `json:"default,omitempty"`
}

// ListedModel is what the page needs to know of a model.
type ListedModel struct {
	ProviderID     string   `json:"providerID"`
	ModelID        string   `json:"modelID"`
	Name           string   `json:"name"`
	ProviderName   string   `json:"providerName"`
	ContextWindow  int64    `json:"contextWindow"`
	Images         bool     `json:"images"`
	ThinkingLevels []string `json:"thinkingLevels"`
	// Hidden models are outside Pi's enabledModels.
	Hidden bool `json:"hidden"`
}

func allModels(catalog rpc.Catalog) ModelList {
	return ModelList{Default: catalog.NewSessionModel(), Models: mapSlice(catalog.Models, func(m rpc.Model) ListedModel {
		return ListedModel{m.Provider, m.ID, m.Name, m.ProviderName, m.ContextWindow, m.Images, m.ThinkingLevels, m.Hidden}
	})}
}

// ProviderList is the models that Pi can use, and the default one of each provider.
type ProviderList struct {
	Providers []provider        `json:"providers"`
	Default   map[string]string `json:"default"`
}

func configuredProviders(catalog rpc.Catalog) ProviderList {
	list := ProviderList{Providers: []provider{}, Default: map[string]string{}}
	for _, m := range currentFirst(catalog) {
		i := slices.IndexFunc(list.Providers, func(p provider) bool { return p.ID == m.Provider })
		if i < 0 {
			i, list.Default[m.Provider] = len(list.Providers), m.ID
			list.Providers = append(list.Providers, provider{
				ID: m.Provider, Name: m.ProviderName, Source: "config", Env: []string{}, Models: map[string]model{},
			})
		}
		list.Providers[i].Models[m.ID] = sdkModel(m)
	}
	return list
}

func allProviders(catalog rpc.Catalog) any {
	list := configuredProviders(catalog)
	return struct {
		All       []provider        `json:"all"`
		Default   map[string]string `json:"default"`
		Connected []string          `json:"connected"`
	}{list.Providers, list.Default, mapSlice(list.Providers, func(p provider) string { return p.ID })}
}

// Command is a slash command, in the SDK's form.
type Command struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Source      string   `json:"source"`
	Template    string   `json:"template"`
	Hints       []string `json:"hints"`
}

func commands(catalog rpc.Catalog) []Command {
	return mapSlice(catalog.Commands, func(c rpc.Command) Command {
		// Pi expands it; to a client, the command stands for itself.
		listed := Command{Name: c.Name, Description: c.Description, Source: "command", Template: "/" + c.Name + " $ARGUMENTS", Hints: []string{"$ARGUMENTS"}}
		if c.Source == "skill" {
			listed.Source = c.Source
		}
		return listed
	})
}

type skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Location    string `json:"location"`
	Content     string `json:"content"`
	Source      string `json:"source"`
}

func skills(catalog rpc.Catalog) []skill {
	list := []skill{}
	for _, c := range catalog.Commands {
		if c.Source == "skill" {
			content, _ := os.ReadFile(c.Path) // Pi lists a skill whose file has gone, until it reloads
			list = append(list, skill{strings.TrimPrefix(c.Name, "skill:"), c.Description, c.Path, string(content), c.Scope})
		}
	}
	return list
}

type tool struct {
	ID          string          `json:"id"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func tools(catalog rpc.Catalog) []tool {
	return mapSlice(catalog.Tools, func(t rpc.Tool) tool { return tool{t.Name, t.Description, t.Parameters} })
}

func toolIDs(catalog rpc.Catalog) []string {
	return mapSlice(catalog.Tools, func(t rpc.Tool) string { return t.Name })
}
