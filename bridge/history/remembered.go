package history

import (
	"path/filepath"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

// rememberedFolders is the file that lists the session folders inside projects. With a relative
// sessionDir, nothing else in the agent folder says which projects have sessions.
type rememberedFolders struct {
	Version int      `json:"version"`
	Folders []string `json:"folders"`
}

func (s *Store) rememberedPath() string {
	return filepath.Join(s.config.AgentDir, "easel", "session-folders.json")
}

// remembered is empty if the file is missing or damaged. A folder returns to it when a Pi next runs there.
func (s *Store) remembered() []string {
	var file rememberedFolders
	_ = jsonfile.Read(s.rememberedPath(), &file)
	return file.Folders
}

// RememberDir has later stores read a Pi's session folder too, if that is inside the Pi's project.
func (s *Store) RememberDir(project, dir string) error {
	inProject, err := filepath.Rel(project, dir)
	if err != nil || !filepath.IsLocal(inProject) || filepath.Dir(dir) == s.projectsRoot() {
		return nil
	}
	s.remembering.Lock()
	defer s.remembering.Unlock()
	folders := s.remembered()
	if slices.Contains(folders, dir) {
		return nil
	}
	return jsonfile.Write(s.rememberedPath(), rememberedFolders{Version: 1, Folders: append(folders, dir)})
}
