package snapshot

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/changes/internal/disk"
	"github.com/pi-easel/pi-easel/bridge/git"
	"github.com/pi-easel/pi-easel/bridge/internal/filename"
	"github.com/pi-easel/pi-easel/bridge/internal/ignore"
)

// repositories are the one that holds the project, and those in it.
type repositories struct {
	// above is the project's path in the repository that holds it. Ignore rules take paths from that one's root.
	above string
	// matching is that of the project's disk. Like git, the indexes and the rules go by its keys.
	matching filename.Matching

	mu    sync.Mutex
	byDir map[string]*repository
}

// repository is a working tree, or the part of one that is in the project. A project outside any has an empty one.
type repository struct {
	dir      string    // in the project
	dotGit   disk.Stat // tells it from a later one in the same folder
	matching filename.Matching
	git      *git.Repo // nil if there is none, or if git cannot read it
	// failure says why git cannot read it.
	failure error

	indexStamp string
	index      map[string]*git.Entry // by the key of its path in the project; a folder that has tracked files has nil

	excludeFiles []string
	ruleText     string // of all the rules from outside the project, to notice a change
	rules        ignore.Rules
	// ignoresFolder says that those rules exclude the project's whole folder.
	ignoresFolder bool

	// unjudged says that the index or the rules have changed since the last walk that ended.
	unjudged bool

	// head is as of the last scan, and seenHead as of the walk that is under way.
	head, seenHead git.Head
}

// outsideRepositories are the ignore rules of a folder that git does not know.
var outsideRepositories = ignore.Parse([]byte("node_modules/\n.venv/\n__pycache__/"), ".")

// IgnoredWithoutGit reports whether a tracker takes a file for ignored, in a folder that git does not know.
func IgnoredWithoutGit(folder disk.Folder, name string) bool {
	rules, at, matching := outsideRepositories, ".", filename.MatchingIn(string(folder))
	for part := range strings.SplitSeq(name, "/") {
		file := path.Join(at, ".gitignore")
		rules = rules.With(new(ruleFile).reread(folder, file, folder.Lstat(file), matching.Key(at), matching).rules)
		if at = path.Join(at, part); rules.Ignores(matching.Key(at), at != name) {
			return true
		}
	}
	return false
}

// outermost returns the scope of the project's own folder.
func (all *repositories) outermost(ctx context.Context, folder disk.Folder) scope {
	root, found := git.Root(string(folder))
	if !found {
		_, was := all.byDir["."]
		delete(all.byDir, ".")
		return scope{repo: &repository{}, rules: outsideRepositories, rejudge: was}
	}
	all.above, _ = disk.Folder(root).Rel(string(folder))
	repo := all.open(ctx, folder, ".", disk.Folder(root).Lstat(".git"))
	changed := repo.refresh(ctx, root, all.above, ".")
	// A repository that ignores the whole project, as one in a home folder may, tells nothing about it.
	if repo.ignoresFolder && len(repo.index) == 0 {
		return scope{repo: &repository{}, rules: outsideRepositories, rejudge: changed}
	}
	return scope{repo: repo, rules: repo.rules, ignored: repo.ignoresFolder, rejudge: changed}
}

// nested returns the scope of a folder that has a .git of its own.
func (all *repositories) nested(ctx context.Context, folder disk.Folder, dir string, dotGit disk.Stat) scope {
	repo := all.open(ctx, folder, dir, dotGit)
	changed := repo.refresh(ctx, folder.Abs(dir), ".", all.rulePath(dir))
	return scope{repo: repo, rules: repo.rules, rejudge: changed}
}

func (all *repositories) rulePath(name string) string {
	return all.matching.Key(path.Join(all.above, name))
}

func (all *repositories) open(ctx context.Context, folder disk.Folder, dir string, dotGit disk.Stat) *repository {
	all.mu.Lock()
	repo := all.byDir[dir]
	all.mu.Unlock()
	if repo != nil && repo.dotGit.IsSameFile(dotGit) {
		return repo
	}
	repo = &repository{dir: dir, dotGit: dotGit, matching: all.matching, excludeFiles: []string{folder.Abs(dir + "/.git/info/exclude")}}
	if repo.git, repo.failure = git.Open(ctx, filepath.Clean(folder.Abs(dir))); repo.git != nil {
		repo.excludeFiles, repo.head = repo.git.ExcludeFiles(ctx), repo.git.Head(ctx)
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byDir == nil {
		all.byDir = map[string]*repository{}
	}
	if ctx.Err() == nil {
		all.byDir[dir] = repo
	}
	return repo
}

func (all *repositories) markJudged() {
	for _, repo := range all.byDir {
		repo.unjudged = false
	}
}

// forgetFailures has git tried again, since the user may have mended the cause.
func (all *repositories) forgetFailures() {
	for dir, repo := range all.byDir {
		if repo.failure != nil {
			delete(all.byDir, dir)
		}
	}
}

// Head is the commit that the project's own repository had checked out at the last scan, if any.
func (t *Tracker) Head() string {
	if repo := t.repositories.byDir["."]; repo != nil {
		return repo.head.Commit
	}
	return ""
}

// GitFailure says why git cannot read one of the project's repositories, if that is so.
func (t *Tracker) GitFailure() error {
	var first *repository
	for _, repo := range t.repositories.byDir {
		if repo.failure != nil && (first == nil || repo.dir < first.dir) {
			first = repo
		}
	}
	if first == nil {
		return nil
	}
	return first.failure
}

// refresh reads again what has changed in the repository at root, and reports whether that can change what is ignored.
// The project is at within, and the rules are for paths that start with top.
func (r *repository) refresh(ctx context.Context, root, within, top string) bool {
	if r.git != nil {
		r.seenHead = r.git.Head(ctx) // if ctx has ended, so has the walk, and nothing uses this
	}
	newIndex, newRules := r.readIndex(ctx), r.readRules(root, within, top)
	r.unjudged = r.unjudged || newIndex || newRules
	return r.unjudged
}

func (r *repository) readIndex(ctx context.Context) (changed bool) {
	if r.git == nil {
		return false
	}
	stamp := r.git.IndexStamp()
	if stamp == r.indexStamp {
		return false
	}
	index := make(map[string]*git.Entry, len(r.index))
	err := r.git.Tracked(ctx, func(entry git.Entry) {
		name := entry.Path
		if r.dir != "." {
			name = r.dir + "/" + name
		}
		name = r.matching.Key(name)
		index[name] = &entry
		for dir := range disk.Parents(name) {
			if _, known := index[dir]; known {
				break
			}
			index[dir] = nil
		}
	})
	if ctx.Err() != nil {
		return false
	}
	r.index, r.indexStamp, r.failure = index, stamp, err
	return true
}

func (r *repository) readRules(root, within, top string) (changed bool) {
	type source struct{ file, dir string }
	var sources []source
	for _, file := range r.excludeFiles {
		sources = append(sources, source{file, top})
	}
	var dirs []string // from the one below the root down to the project's
	for dir := within; dir != "."; dir = path.Dir(dir) {
		dirs = append([]string{dir}, dirs...)
	}
	for _, dir := range dirs {
		sources = append(sources, source{filepath.Join(root, path.Dir(dir), ".gitignore"), path.Dir(dir)})
	}

	texts := make([]string, len(sources))
	for i, s := range sources {
		if info, err := os.Stat(s.file); err == nil && info.Mode().IsRegular() && info.Size() <= ignore.MaxFileBytes {
			data, _ := os.ReadFile(s.file) // git passes over an unreadable one too
			texts[i] = string(data)
		}
	}
	text := "\x00" + strings.Join(texts, "\x00")
	if text == r.ruleText {
		return false
	}
	r.ruleText, r.rules, r.ignoresFolder = text, nil, false
	for i, s := range sources {
		r.rules = r.rules.With(ignore.Parse([]byte(r.matching.Key(texts[i])), r.matching.Key(s.dir)))
	}
	for _, dir := range dirs {
		r.ignoresFolder = r.ignoresFolder || r.rules.Ignores(r.matching.Key(dir), true)
	}
	return true
}

// tracks reports whether the index has a file, or any in a folder.
func (r *repository) tracks(name string) bool {
	_, tracked := r.index[r.matching.Key(name)]
	return tracked
}

// blobOf returns what git takes for a file's content without reading it, if anything.
func (r *repository) blobOf(name string, stat disk.Stat) blob {
	entry := r.index[r.matching.Key(name)]
	if entry == nil || entry.Stat != (git.Stat{Size: stat.Size, Modified: stat.Modified, Changed: stat.Changed}) {
		return blob{}
	}
	return blob{r.git, entry, !entry.Racy}
}

// verifiedBlob returns the index's blob for a file, if that has exactly these bytes.
func (r *repository) verifiedBlob(name string, data []byte) (blob, bool) {
	entry := r.index[r.matching.Key(name)]
	if entry == nil || !git.IsBlobOf(entry.Blob, data) {
		return blob{}, false
	}
	return blob{r.git, &git.Entry{Path: entry.Path, Blob: entry.Blob, Stat: git.Stat{Size: -1}, Verified: true}, true}, true
}

// ruleFile is a .gitignore as it was last read.
type ruleFile struct {
	text  string
	rules ignore.Rules
}

// reread returns f itself if the file's text is still the same.
func (f *ruleFile) reread(folder disk.Folder, name string, stat disk.Stat, dir string, matching filename.Matching) *ruleFile {
	var data []byte
	if stat.Mode.IsRegular() { // git follows no link here
		data, _ = folder.Read(name, stat, ignore.MaxFileBytes)
	}
	if f != nil && f.text == string(data) {
		return f
	}
	return &ruleFile{string(data), ignore.Parse([]byte(matching.Key(string(data))), dir)}
}
