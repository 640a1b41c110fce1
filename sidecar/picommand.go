package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// shimScript finds the script in the batch file that npm, pnpm or Yarn installs on Windows as a package's command.
var shimScript = regexp.MustCompile(`"%(?:dp0%|~dp0)\\([^"]+\.[cm]?js)"`)

// piCommand is what starts Pi. Windows cannot run a script by itself.
func piCommand(program string) []string {
	program = unwrapShim(program)
	if runtime.GOOS == "windows" && strings.HasSuffix(program, "js") {
		return []string{"node", program}
	}
	return []string{program}
}

// unwrapShim returns the script that a command such as pi.cmd runs, or else the command as it is. Through the batch
// file, cmd.exe would parse a worker's arguments, and would be the process that we hold in place of Pi.
func unwrapShim(command string) string {
	path, err := exec.LookPath(command)
	if err != nil || !strings.EqualFold(filepath.Ext(path), ".cmd") {
		return command
	}
	batch, _ := os.ReadFile(path) // starting it will say what is wrong
	if match := shimScript.FindSubmatch(batch); match != nil {
		return filepath.Join(filepath.Dir(path), filepath.FromSlash(strings.ReplaceAll(string(match[1]), `\`, "/")))
	}
	return command
}
