package task

import (
	"cmp"
	"io/fs"
	"strings"
	"unicode"
)

// Task is one task in this process. It is safe for concurrent use. Its own methods make it ready, archive it and
// remove it, which concerns all of its parts.
type Task struct {
	place
	Setup     *SetupRunner
	Meter     *Meter
	Transfers Transfers
	Briefing  Briefing

	folder folder
	record *recordFile
	maker  *folderMaker
	users  users
	// forget takes it out of its store.
	forget func()
}

func (s *Store) newTask(at place) *Task {
	project := at.Project()
	t := &Task{place: at, Briefing: Briefing{at.file(briefingName)}, forget: func() { s.forget(at.id) }}
	t.folder = folder{at, func() []string { return s.userEnv(project) }}
	t.record = &recordFile{dir: at.dir, life: s.life, onIdle: s.config.OnIdle}
	t.record.onUpdate = func() { s.config.OnUpdate(t) }
	t.record.onArchive = func() {
		if s.config.OnArchive != nil {
			s.config.OnArchive(t)
		}
	}
	t.maker = &folderMaker{folder: t.folder, record: t.record, choosePort: func(wanted int) (int, error) { return s.choosePort(t, wanted) }}
	t.Setup = &SetupRunner{
		folder: t.folder, record: t.record, maker: t.maker, briefing: t.Briefing, life: s.life,
		command:   func() string { return s.readChoice(project).Command },
		isTrusted: func() bool { return s.config.Trusts(project) },
	}
	t.Meter = &Meter{folder: t.folder, record: t.record, changes: s.config.Changes, life: s.life}
	t.Transfers = Transfers{t.folder, t.record, t.maker, t.Meter, t.Briefing, s.config.Changes}
	return t
}

// isBusy asks about the users first, since one may start a step before it leaves.
func (t *Task) isBusy() bool { return t.users.anyUnblocked() || t.record.busy.any() }

// Info is a task as clients see it.
type Info struct {
	ID string `json:"id"`
	Label
	Project   string `json:"project"`
	Directory string `json:"directory"`
	Port      int    `json:"port"`
	// Folder is "missing" if another program has removed it.
	Folder string `json:"folder" ts:"'present' | 'preparing' | 'archived' | 'missing'"`
	Work
	Setup Setup `json:"setup"`
}

// Info reads the record, and runs nothing. Its [Work] is as it was last measured.
func (t *Task) Info() (Info, error) {
	r, err := t.record.read()
	if err != nil {
		return Info{}, err
	}
	info := Info{t.id, r.Label, t.Project(), t.Directory(), r.Port, "archived", r.Work, r.Setup}
	switch {
	case t.hasFolder(r):
		info.Folder = "present"
	case t.maker.preparing.any():
		info.Folder = "preparing"
	case r.Folder == present:
		info.Folder = "missing"
	}
	if run := t.Setup.running.Load(); run != nil && r.Setup.State == SetupDue {
		info.Setup.State, info.Setup.Output = SetupRunning, run.text()
	}
	return info, nil
}

// ArchivedAt is when the task was archived, in epoch milliseconds. It is zero unless the task is archived now.
func (t *Task) ArchivedAt() int64 {
	r, err := t.record.read()
	if err != nil || r.Folder != archived {
		return 0
	}
	return cmp.Or(r.Archived, r.Created)
}

// IsDeleted reports whether the task is in the trash.
func (t *Task) IsDeleted() bool {
	r, err := t.record.read()
	return err == nil && r.Deleted != 0
}

const maxBranchRunes = 40

// BranchName is a name for the branch of the task's first commit, from its session's title.
func (t *Task) BranchName(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "easel/task"
	}
	return "easel/" + strings.TrimSuffix(string(name[:min(len(name), maxBranchRunes)]), "-")
}

// DiskUse is the size of all the task's files in bytes, without what the project's repository stores for it.
func (t *Task) DiskUse() (bytes int64) {
	eachFile(t.file(""), func(_ string, info fs.FileInfo) { bytes += info.Size() })
	return bytes
}
