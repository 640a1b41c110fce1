package commandline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachSystemGetsItsOwnSyntax(t *testing.T) {
	windows, mac := For("windows"), For("darwin")
	for _, c := range []struct{ got, want string }{
		{windows.Command(`C:\env\python.exe`, "-m", "pip"), `C:\env\python.exe -m pip`},
		{windows.Command(`C:\Ann O'Neil\python.exe`, "-V"), `& 'C:\Ann O''Neil\python.exe' -V`},
		{windows.Command("pi", "‘a’ ‚b‛", "$HOME", "a,b", "@a", "1kb", "-a.b", "--%"), `pi '‘‘a’’ ‚‚b‛‛' '$HOME' 'a,b' '@a' '1kb' '-a.b' '--%'`},
		{windows.InDirectory(`C:\[a]`, windows.WithVariable("PORT", "80", "pi")), `cd -LiteralPath 'C:\[a]'; if ($?) { $env:PORT = '80'; pi }`},
		{mac.Command("/env/python", "-m", `a\b`, "it's", "’", ""), `/env/python -m 'a\b' 'it'\''s' '’' ''`},
		{mac.InDirectory("/[a]", mac.WithVariable("PORT", "80", "pi")), `cd '/[a]' && PORT=80 pi`},
	} {
		if c.got != c.want {
			t.Errorf("got  %s\nwant %s", c.got, c.want)
		}
	}
}

// PowerShell is tried too where it is installed.
func TestAShellPassesEveryWordOnAsItIs(t *testing.T) {
	shells := map[Shell][]string{POSIX: {"sh", "-c"}}
	if _, err := exec.LookPath("pwsh"); err == nil {
		shells[PowerShell] = []string{"pwsh", "-NoProfile", "-Command"}
	}
	const odd = "it's ‘a’ ‚b‛ “c” $(d) `e` [f] g;h&i %j% 文"
	dir := filepath.Join(t.TempDir(), odd)
	program := filepath.Join(dir, "show")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|' \"$(basename \"$(pwd)\")\" \"$VALUE\" \"$@\""), 0o700); err != nil {
		t.Fatal(err)
	}
	args := []string{odd, "--flag", "-a.b", "-a:b", "007", "1kb", "a,b", "@a", "#a", "two\nlines", `C:\a\b`, `"a"`, ""}
	for shell, start := range shells {
		run := func(line string) string {
			output, _ := exec.Command(start[0], append(start[1:], line)...).Output() // the output tells what has run
			return strings.TrimSpace(string(output))
		}
		show := shell.WithVariable("VALUE", odd, shell.Command(program, args...))
		if got, want := run(shell.InDirectory(dir, show)), odd+"|"+odd+"|"+strings.Join(args, "|")+"|"; got != want {
			t.Errorf("%s printed\n%s, want\n%s", start[0], got, want)
		}
		for _, line := range []string{shell.InDirectory(dir+"-missing", show), shell.And(shell.Command("false"), show)} {
			if got := run(line); got != "" {
				t.Errorf("%s went on after a failure, and printed %s", start[0], got)
			}
		}
	}
}
