package session

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/session/internal/actor"
	"github.com/pi-easel/pi-easel/bridge/workspace"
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
	if directory, err = RealFolder(directory); err != nil {
		return chat.Session{}, err
	}
	return m.createBlank(newID(), directory, title), nil
}

func newID() string { return uuid.Must(uuid.NewV7()).String() }

// RealFolder gives a folder the name by which Pi will know it, or refuses what is none.
func RealFolder(directory string) (string, error) {
	resolved, err := workspace.RealFolder(directory)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() || !filepath.IsAbs(directory) {
		return "", refusal.Coded(refusal.ErrInvalid, "not-a-folder", "%q is not the absolute path of a folder", directory)
	}
	return resolved, nil
}

func (m *Map) createBlank(id, directory, title string) chat.Session {
	info := m.services.Complete(chat.Session{ID: id, Directory: directory, Title: title}, registry.Lease{Created: time.Now().UnixMilli()})
	info = m.services.WithDraft(info)
	m.Open(id, directory).state.Do(func(st *sessionState) { st.listBlank(info) })
	return info
}

func (st *sessionState) listBlank(info chat.Session) {
	st.blank = &info
	st.events.Publish(&events.SessionCreated{Info: info})
}

// restoreIfLeftUnwritten brings back a session that went from the list while its draft was on the way here.
func (st *sessionState) restoreIfLeftUnwritten() {
	if st.leftUnwritten != nil && !st.lease.HasPi() {
		st.listBlank(*st.leftUnwritten)
	}
	st.leftUnwritten = nil
}

// Rename names the session, and describes it.
func (s *Session) Rename(ctx context.Context, title string) (chat.Session, error) {
	title, err := cleanTitle(title)
	if err != nil {
		return chat.Session{}, err
	}
	if title == "" {
		return chat.Session{}, refusal.Coded(refusal.ErrInvalid, "title-empty", "the title is empty")
	}
	if renamed := actor.Ask(s.state, func(st *sessionState) bool { return st.renameBlank(title) }); !renamed {
		if err := s.withPi(ctx, func(pi *piClient) error { return pi.rename(ctx, title) }); err != nil {
			return chat.Session{}, err
		}
	}
	summary, err := s.Summary()
	return summary.Session, err
}

// renameBlank names a blank session. It reports false if a Pi must be told too.
func (st *sessionState) renameBlank(title string) bool {
	if st.blank == nil {
		return false
	}
	renamed := *st.blank // snapshots share the old one
	renamed.Title, renamed.Summary.Title = title, title
	st.blank = &renamed
	if st.lease.HasPi() {
		return false
	}
	st.publishSummary()
	return true
}

// Fork copies the active branch, up to but without a message if one is named, into a new session.
func (s *Session) Fork(ctx context.Context, messageID string) (chat.Session, error) {
	return withPi(ctx, s, func(pi *piClient) (chat.Session, error) {
		file, err := pi.copyBranch(ctx, messageID)
		if err != nil {
			return chat.Session{}, err
		}
		if file == "" {
			return s.sessions.Create(pi.directory, "")
		}
		summary, err := s.services.History.Describe(file)
		if err != nil {
			return chat.Session{}, err
		}
		if err := errors.Join(s.services.Renderings.Copy(s.id, summary.ID), s.services.Notes.Copy(s.id, summary.ID)); err != nil {
			slog.Warn("cannot give a fork its notes, or what other extensions have drawn", "session", s.id, "error", err)
		}
		info := s.services.Complete(summary.Session, registry.Lease{})
		s.sessions.Open(info.ID, info.Directory).publish(func(p events.Publisher) { p.Publish(&events.SessionCreated{Info: info}) })
		return info, nil
	})
}

// copyBranch returns the new file, or nothing if the branch holds no conversation.
func (pi *piClient) copyBranch(ctx context.Context, beforeMessageID string) (file string, err error) {
	view, err := pi.view()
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
	err = pi.call(ctx, rpc.SessionFork, rpc.ForkParams{Target: pi.target, LeafID: leaf}, &forked)
	return forked.File, err
}
