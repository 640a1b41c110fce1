package surface

import "slices"

// maxSessions is how many sessions the bridge remembers anything about.
const maxSessions = 1000

// recentSessions has a value for each of the sessions that were used last. It has no lock of its own.
type recentSessions[T any] struct {
	ids    []string // the one used last is at the end
	values map[string]*T
}

// use returns the session's value. A new session gets the zero value, and may take the place of the oldest.
func (r *recentSessions[T]) use(id string) *T {
	r.ids = append(slices.DeleteFunc(r.ids, func(other string) bool { return other == id }), id)
	if len(r.ids) > maxSessions {
		delete(r.values, r.ids[0])
		r.ids = r.ids[1:]
	}
	if r.values == nil {
		r.values = map[string]*T{}
	}
	if r.values[id] == nil {
		r.values[id] = new(T)
	}
	return r.values[id]
}
