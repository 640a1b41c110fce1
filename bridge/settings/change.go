package settings

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

var (
	errPort       = refusal.Coded(refusal.ErrInvalid, "bad-port", "the port must be 0 to %d", MaxPort)
	errMaxWorkers = refusal.Coded(refusal.ErrInvalid, "bad-max-workers", "the number of sessions (maxWorkers) must be at least 1")
)

// Change names the settings to change. Origins are added and removed singly, so that one which was added by hand stays.
type Change struct {
	Port         *int    `json:"port,omitempty"`
	UIDir        *string `json:"uiDir,omitempty"`
	Record       *string `json:"record,omitempty"`
	MaxWorkers   *int    `json:"maxWorkers,omitempty"`
	Remember     *bool   `json:"remember,omitempty"`
	Checkpoints  *bool   `json:"checkpoints,omitempty"`
	Browser      *string `json:"browser,omitempty"`
	AddOrigin    string  `json:"addOrigin,omitempty"`
	RemoveOrigin string  `json:"removeOrigin,omitempty"`
}

func (c Change) applyTo(v Values) (Values, error) {
	assign(&v.Port, c.Port)
	assign(&v.MaxWorkers, c.MaxWorkers)
	assign(&v.Remember, c.Remember)
	assign(&v.Checkpoints, c.Checkpoints)
	assignPath(&v.UIDir, c.UIDir)
	assignPath(&v.Record, c.Record)
	assignPath(&v.Browser, c.Browser)
	if c.RemoveOrigin != "" {
		removed, err := ParseOrigin(c.RemoveOrigin)
		if err != nil {
			return v, err
		}
		v.AllowOrigin = slices.DeleteFunc(slices.Clone(v.AllowOrigin), func(origin string) bool { return origin == removed })
	}
	if c.AddOrigin != "" {
		added, err := ParseOrigin(c.AddOrigin)
		if err != nil {
			return v, err
		}
		v.AllowOrigin = union(v.AllowOrigin, []string{added})
	}
	return v, v.check()
}

func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// assignPath leaves out the quotes that Windows puts around a copied path.
func assignPath(field, given *string) {
	if given != nil {
		*field = strings.Trim(strings.TrimSpace(*given), `"`)
	}
}

// differences gives, as JSON and by their names in the file, the settings of after that are not as in before.
func differences(before, after Values) map[string]json.RawMessage {
	byName := func(v Values) (fields map[string]json.RawMessage) {
		data, _ := json.Marshal(v) // these types always encode, and decode again
		_ = json.Unmarshal(data, &fields)
		return fields
	}
	changed := byName(after)
	for name, old := range byName(before) {
		if slices.Equal(changed[name], old) {
			delete(changed, name)
		}
	}
	return changed
}
