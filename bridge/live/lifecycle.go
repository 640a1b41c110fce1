package live

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/live/registry"
	"github.com/pi-easel/pi-easel/bridge/workspace"
	"github.com/pi-easel/pi-easel/rpc"
)

const untitled = "New session"

// Create makes an empty session. As in Pi, nothing is stored until its first message.
func (h *Hub) Create(directory, title string) (chat.Session, error) {
	title, err := cleanTitle(title)
	if err != nil {
		return chat.Session{}, err
	}
	resolved, err := filepath.EvalSymlinks(directory) // Pi will know the folder by its real name
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() || !filepath.IsAbs(directory) {
		return chat.Session{}, refuse(ErrInvalid, "%q is not the absolute path of a folder", directory)
	}
	now := time.Now().UnixMilli()
	info := chat.Session{
		ID: uuid.Must(uuid.NewV7()).String(), Directory: resolved, Status: chat.Idle,
		Title: cmp.Or(title, untitled), Time: chat.SessionTime{Created: now, Updated: now},
	}
	info.Summary.Title = info.Title
	h.mu.Lock()
	h.blanks[info.ID] = info
	h.mu.Unlock()
	h.announcer(info.ID, resolved).publish("session.created", properties{Info: info})
	return info, nil
}

// renameBlank reports whether the session has no Pi and no file, so that naming it here was all it took.
func (h *Hub) renameBlank(id, title string) bool {
	if summary, err := h.find(id); err != nil || summary.Path != "" {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	info, blank := h.blanks[id]
	if !blank {
		return false
	}
	info.Title, info.Summary.Title = title, title
	h.blanks[id] = info
	if h.hires[id] != nil {
		return false
	}
	h.announcer(id, info.Directory).publish("session.updated", properties{Info: info})
	return true
}

// Fork copies the active branch, up to but without a message if one is named, into a new session.
func (h *Hub) Fork(ctx context.Context, id, messageID string) (chat.Session, error) {
	var forked rpc.Forked
	var directory string
	err := h.change(ctx, id, func(s *session) error {
		view, err := s.view()
		if err != nil {
			return err
		}
		leaf := view.leaf
		if messageID != "" {
			leaf, err = view.transcript.Before(leaf, messageID)
		}
		if directory = s.directory; err != nil || leaf == "" {
			return err
		}
		return s.call(ctx, rpc.SessionFork, rpc.ForkParams{Target: s.target, LeafID: leaf}, &forked)
	})
	switch {
	case err != nil:
		return chat.Session{}, err
	case forked.File == "":
		return h.Create(directory, "")
	}
	summary, err := h.history.Describe(forked.File)
	if err != nil {
		return chat.Session{}, err
	}
	info := describe(summary.Session, registry.Lease{}, false)
	h.announcer(info.ID, info.Directory).publish("session.created", properties{Info: info})
	return info, nil
}

// Delete moves a session's file to Easel's trash folder. It refuses one that a Pi is using.
func (h *Hub) Delete(ctx context.Context, id string) error {
	if h.Terminal() == id {
		return refuse(ErrConflict, "this session is open in the terminal; leave it there with /new first")
	}
	if err := h.Release(ctx, id); err != nil {
		return err
	}
	summary, err := h.find(id)
	if err != nil {
		return err
	}
	h.mu.Lock() // no worker may start meanwhile
	defer h.mu.Unlock()
	lease := registry.Lease{Process: registry.FindProcess(os.Getpid()), SessionID: id, Kind: registry.Worker}
	if err := h.registry.Claim(lease); err != nil {
		return refusal{err, ErrConflict}
	}
	if summary.Path != "" {
		err = moveTo(h.registry.Path("trash", filepath.Base(filepath.Dir(summary.Path))), summary.Path)
		h.trashed[id] = err == nil
	}
	if err == nil {
		delete(h.blanks, id)
		h.announcer(id, summary.Directory).publish("session.deleted", properties{Info: summary.Session})
	}
	return errors.Join(err, h.registry.Release(id, os.Getpid()))
}

func moveTo(dir, path string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	target := filepath.Join(dir, filepath.Base(path))
	if os.Rename(path, target) == nil {
		return nil
	}
	data, err := os.ReadFile(path) // the session folder is on another disk
	if err == nil {
		err = workspace.WriteAtomic(target, data, 0o600)
	}
	if err == nil {
		err = os.Remove(path)
	}
	return err
}
