package trust

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pi-easel/pi-easel/bridge/refusal"
)

func TestSavingKeepsOtherDecisionsAndALinkedFile(t *testing.T) {
	agentDir, target := t.TempDir(), filepath.Join(t.TempDir(), "dotfiles.json")
	_ = os.WriteFile(target, []byte("\uFEFF"+`{"/z": true, "/a&b": null, "/z/project": true}`), 0o600)
	_ = os.Symlink(target, filepath.Join(agentDir, "trust.json"))
	err := Save(t.Context(), agentDir, "/z/project", false)
	const want = "{\n  \"/a&b\": null,\n  \"/z\": true,\n  \"/z/project\": false\n}\n"
	if saved, _ := os.ReadFile(target); err != nil || string(saved) != want {
		t.Errorf("%s, %v", saved, err)
	}
	if decision := Saved(agentDir, "/z/project"); decision == nil || *decision {
		t.Error("the folder above still decides")
	}
}

func TestADamagedFileIsNotOverwritten(t *testing.T) {
	for _, content := range []string{`{"/a": true`, `[]`, `null`, `{"/a": "yes"}`} {
		path := filepath.Join(t.TempDir(), "trust.json")
		_ = os.WriteFile(path, []byte(content), 0o600)
		err := Save(t.Context(), filepath.Dir(path), "/b", true)
		if kept, _ := os.ReadFile(path); string(kept) != content || refusal.CodeOf(err) != "trust-file-damaged" {
			t.Errorf("%s became %s: %v", content, kept, err)
		}
	}
}

func TestSavingWaitsForPisLockUntilItIsStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		agentDir, began := t.TempDir(), time.Now()
		lock := filepath.Join(agentDir, "trust.json.lock")
		_ = os.Mkdir(lock, 0o700)
		_ = os.Chtimes(lock, began, began)
		if err := Save(t.Context(), agentDir, "/a", true); err != nil || time.Since(began) < staleLock || exists(lock) {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
	})
}
