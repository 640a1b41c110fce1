package changes

import (
	"path/filepath"
	"time"
)

// Branch is the part of a conversation that clients see.
type Branch struct {
	// Has reports whether a message is on it. Along a branch, message ids ascend.
	Has func(messageID string) bool
	// SentAt is when a message was sent.
	SentAt func(messageID string) time.Time
}

// Session is all that can be done with one session's changes. Each part has one job. It is made anew for each request.
type Session struct {
	WorkDir WorkDir
	Reviews Reviews
	Looks   Looks
	Origins Origins
	Undos   Undos
	Notices Notices
	Commits Commits
}

// Session is limited to the turns whose messages are on a branch.
func (s *Store) Session(id, directory string, branch Branch) Session {
	branch = Branch{Has: ofMessage(branch.Has), SentAt: ofMessage(branch.SentAt)}
	file := func(name string) string { return filepath.Join(s.Dir(id), name) }

	dir := s.workDir(directory)
	restorer := s.restorer(id, dir)
	log := restorer.log
	turns := turnStore{id, branch, dir, s.records, &s.recordings, &s.sets}
	history := historyFinder{dir, turns, log, ownCommitsFile(file("commits")), &s.histories}
	looks := Looks{file("looked"), branch}
	return Session{
		WorkDir: dir,
		Reviews: Reviews{dir, turns, log, history, looks, s.config.TitleOf, s.off.Load()},
		Looks:   looks,
		Origins: Origins{dir, s.records, &s.recordings, s.encodings},
		Undos:   Undos{restorer, turns, &s.edits},
		Notices: Notices{file("told"), branch, log},
		Commits: Commits{dir, turns, log, history, &s.committing, s.config.Env, s.config.BranchFor, func() { s.config.OnRecord(id, string(dir.folder)) }},
	}
}
