package session

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
	"github.com/pi-easel/pi-easel/rpc"
)

const maxTitleRunes = 200

func cleanTitle(title string) (string, error) {
	title = strings.Join(strings.Fields(title), " ")
	if utf8.RuneCountInString(title) > maxTitleRunes {
		return "", refusal.Coded(refusal.ErrInvalid, "title-too-long", "a title may have at most %d characters", maxTitleRunes)
	}
	return title, nil
}

// Create makes a blank session. As in Pi, it has no file until its first message.
func (m *Map) Create(directory, title string) (chat.Session, error) {
	title, err := cleanTitle(title)
	if err != nil {
		return chat.Session{}, err
	}
	resolved, err := filepath.EvalSymlinks(directory) // Pi will know the folder by its real name
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() || !filepath.IsAbs(directory) {
		return chat.Session{}, refusal.Coded(refusal.ErrInvalid, "not-a-folder", "%q is not the absolute path of a folder", directory)
	}
	s := m.Open(uuid.Must(uuid.NewV7()).String())
	info := listing.Describe(chat.Session{ID: s.id, Directory: resolved, Title: title}, registry.Lease{Created: time.Now().UnixMilli()})
	s.do(func() {
		s.blank = new(info)
		s.setDirectory(resolved)
		s.events.Publish("session.created", event.Properties{Info: info})
	})
	return info, nil
}

// Rename names the session.
func (s *Session) Rename(ctx context.Context, title string) error {
	title, err := cleanTitle(title)
	switch {
	case err != nil:
		return err
	case title == "":
		return refusal.Coded(refusal.ErrInvalid, "title-empty", "the title is empty")
	case ask(s, func() bool { return s.renameBlank(title) }):
		return nil
	}
	return s.change(ctx, func(b *Binding) error {
		return b.call(ctx, rpc.SessionRename, rpc.RenameParams{Target: b.target, Name: title}, nil)
	})
}

// renameBlank reports whether the session has no Pi and no file, so that naming it here was all it took.
func (s *Session) renameBlank(title string) bool {
	if s.blank == nil {
		return false
	}
	s.blank.Title, s.blank.Summary.Title = title, title
	if s.hasPi() {
		return false
	}
	s.events.Publish("session.updated", event.Properties{Info: *s.blank})
	return true
}

// Fork copies a session's active branch, up to but without a message if one is named, into a new session.
func (m *Map) Fork(ctx context.Context, s *Session, messageID string) (chat.Session, error) {
	return change(ctx, s, func(b *Binding) (chat.Session, error) {
		file, err := b.copyBranch(ctx, messageID)
		if err != nil {
			return chat.Session{}, err
		}
		if file == "" {
			return m.Create(b.events.Directory, "")
		}
		summary, err := m.services.History.Describe(file)
		if err != nil {
			return chat.Session{}, err
		}
		info := listing.Describe(summary.Session, registry.Lease{})
		m.Open(info.ID).publisher(info.Directory).Publish("session.created", event.Properties{Info: info})
		return info, nil
	})
}

// copyBranch returns the new file, or nothing if the branch holds no conversation.
func (b *Binding) copyBranch(ctx context.Context, beforeMessageID string) (file string, err error) {
	view, err := b.View()
	if err != nil {
		return "", err
	}
	leaf := view.leaf
	if beforeMessageID != "" {
		leaf, err = view.transcript.Before(leaf, beforeMessageID)
	}
	if err != nil || leaf == "" {
		return "", err
	}
	var forked rpc.Forked
	err = b.call(ctx, rpc.SessionFork, rpc.ForkParams{Target: b.target, LeafID: leaf}, &forked)
	return forked.File, err
}
