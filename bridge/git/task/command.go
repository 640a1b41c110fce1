package task

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
	"github.com/pi-easel/pi-easel/bridge/refusal"
)

// SetupCommand is a project's set-up command.
type SetupCommand struct {
	// Command is what the user has confirmed, which may be nothing. Until then it is only a suggestion, and is not run.
	Command   string `json:"command"`
	Confirmed bool   `json:"confirmed"`
	// Trusted is false if the command would not run, because the user does not trust the project.
	Trusted bool `json:"trusted"`
}

// choice is the file that has a project's confirmed command.
type choice struct {
	Version int    `json:"version"`
	Project string `json:"project"`
	Command string `json:"command"`
}

const (
	choiceVersion   = 1
	maxCommandBytes = 4000
)

func (s *Store) choicePath(project string) string {
	return filepath.Join(s.config.AgentDir, "easel", "setup", chat.ProjectID(project)+".json")
}

// readChoice gives the zero choice unless the user has made one.
func (s *Store) readChoice(project string) (c choice) {
	if jsonfile.Read(s.choicePath(project), &c) != nil || c.Version != choiceVersion || c.Project != project {
		return choice{}
	}
	return c
}

// SetupCommand refuses, with the reason, a folder that no task can be made from.
func (s *Store) SetupCommand(ctx context.Context, project string) (SetupCommand, error) {
	_, from, err := s.openProject(ctx, project)
	if err != nil {
		return SetupCommand{}, err
	}
	c, trusted := s.readChoice(project), s.config.Trusts(project)
	if c.Version == 0 {
		return SetupCommand{suggestCommand(from), false, trusted}, nil
	}
	return SetupCommand{c.Command, true, trusted}, nil
}

// ConfirmSetupCommand keeps the command for all the project's tasks. An empty one says that they need none.
func (s *Store) ConfirmSetupCommand(project, command string) error {
	if len(command) > maxCommandBytes || strings.Contains(command, "\x00") {
		return refusal.Coded(refusal.ErrInvalid, "setup-command", "a set-up command may have at most %d bytes of text", maxCommandBytes)
	}
	return jsonfile.Write(s.choicePath(project), choice{choiceVersion, project, strings.TrimSpace(command)})
}

// installers has, for each language, the lock files and their commands. The first that a project has counts.
// No command rewrites its lock file.
var installers = [][]struct{ lockFile, command string }{
	{
		{"pnpm-lock.yaml", "pnpm install --frozen-lockfile"},
		{"bun.lock", "bun install --frozen-lockfile"},
		{"bun.lockb", "bun install --frozen-lockfile"},
		{"yarn.lock", "yarn install --frozen-lockfile"},
		{"package-lock.json", "npm ci"},
		{"npm-shrinkwrap.json", "npm ci"},
		{"deno.lock", "deno install --frozen"},
	},
	{
		{"uv.lock", "uv sync --frozen"},
		{"poetry.lock", "poetry install"},
		{"pdm.lock", "pdm sync"},
		{"Pipfile.lock", "pipenv sync --dev"},
		{"pixi.lock", "pixi install --frozen"},
	},
	{{"Cargo.lock", "cargo fetch --locked"}},
	{{"go.sum", "go mod download"}},
	{{"Gemfile.lock", "bundle install"}},
	{{"composer.lock", "composer install"}},
	{{"mix.lock", "mix deps.get"}},
}

// suggestCommand goes by the nearest folder that has a lock file, from the project up to the top of its repository.
// It reads no file, so no text of the repository's becomes a command.
func suggestCommand(from origin) string {
	for dir, up := from.Subfolder, ""; ; dir, up = filepath.Dir(dir), up+"../" {
		if commands := installersIn(filepath.Join(from.Root, dir)); len(commands) > 0 {
			if up != "" {
				commands = slices.Insert(commands, 0, "cd "+strings.TrimSuffix(up, "/"))
			}
			return strings.Join(commands, " && ")
		}
		if dir == "." {
			return ""
		}
	}
}

func installersIn(dir string) (commands []string) {
	for _, language := range installers {
		for _, installer := range language {
			if _, err := os.Stat(filepath.Join(dir, installer.lockFile)); err == nil {
				commands = append(commands, installer.command)
				break
			}
		}
	}
	return commands
}
