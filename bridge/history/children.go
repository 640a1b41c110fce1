package history

import (
	"context"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// childType is the custom type of the entry by which Easel marks a session that an extension runs inside another's Pi.
const childType = "easel-child"

// childName is how @tintinweb/pi-subagents names a session before its first message.
var childName = regexp.MustCompile(`#[0-9a-f]{8}$`)

// parentIn is the id of the session whose subagent this one is, if an entry tells. The header does not, since a fork
// names its original in the same way. A fork also copies these entries, which is why each must be the session's own.
func (d *digest) parentIn(e *entry) string {
	switch {
	case e.kind == typeCustom && e.customType == childType:
		if data := gjson.Get(e.text, "data"); chat.SessionID(d.Directory, data.Get("id").Str) == d.ID {
			return strings.Clone(chat.SessionID(d.Directory, data.Get("parentId").Str))
		}
	case e.kind == typeName && d.Active == 0 && e.stored() >= d.Created && childName.MatchString(d.Name):
		return d.StartedFrom
	}
	return ""
}

// isChild reads a session's whole file only if its header names another session.
func (s *Store) isChild(session listedSession) bool {
	if !session.namesAnother {
		return false
	}
	r, err := s.fullRecord(session.path)
	return err == nil && r.Digest.ParentID != ""
}

// IDs is the set of all sessions, those of subagents too.
func (s *Store) IDs(ctx context.Context) map[string]bool {
	ids := map[string]bool{}
	for _, session := range s.scan(ctx, s.folders(), s.partialRecord) {
		ids[session.id] = true
	}
	return ids
}
