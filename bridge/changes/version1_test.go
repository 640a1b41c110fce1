package changes

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	oldRevision = "01d09d19c2139a46aebfb577780d123d"
	newRevision = "7aa7a5359173d05b63cfd682e3c38487"
	oldSide     = `{"mode":384,"size":4,"revision":"` + oldRevision + `"}`
	newSide     = `{"mode":420,"size":4,"revision":"` + newRevision + `"}`
)

func (p *project) storeVersion1(name, record string) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for revision, content := range map[string]string{oldRevision: "old\n", newRevision: "new\n"} {
		entry, _ := writer.Create(revision)
		_, _ = entry.Write([]byte(content))
	}
	stem := filepath.Join(p.store.Dir("s"), name)
	err := errors.Join(writer.Close(), os.MkdirAll(filepath.Dir(stem), 0o700), os.WriteFile(stem+".zip", archive.Bytes(), 0o600),
		os.WriteFile(stem+".json", []byte(strings.Replace(record, "DIR", p.dir, 1)), 0o600))
	if err != nil {
		p.Fatal(err)
	}
}

func TestACheckpointOfVersion1IsUndoneButForFilesOlderThanItsTurn(t *testing.T) {
	p := newProject(t, `echo new >users`)
	p.sh(`echo new >b; mkdir d; echo new >d/made; echo 1 >large`)
	p.storeVersion1("m", `{"version":1,"messageID":"m","lastMessageID":"n","directory":"DIR","inRepository":true,"shared":true,"changes":[`+
		`{"path":"b","from":"a","additions":1,"deletions":1,"before":`+oldSide+`,"after":`+newSide+`},`+
		`{"path":"d/made","additions":1,"before":null,"after":`+newSide+`},`+
		`{"path":"large","before":{"mode":420,"size":3000000},"after":{"mode":420,"size":3000001},"unrestorable":"It is larger than 2 MB, so no copy was kept."},`+
		`{"path":"users","additions":1,"before":null,"after":`+newSide+`}]}`)
	scope := Scope{MessageID: "m"}
	p.wantFiles(scope, "renamed a>b +1 -1", "added d/made +1 -0", "modified large +0 -0 no-copy", "added users +1 -0 older")
	if review := p.review(scope); !review.Shared || !review.CoversCommands {
		t.Errorf("%+v", review)
	}
	p.undo(UndoRequest{Scope: scope})
	p.wantOutput(`ls; cat a; ls -l a | cut -c1-10`, "a\nlarge\nusers\nold\n-rw-------\n")
}

func TestAnUndoOfVersion1IsListedAndGoesWithItsRevert(t *testing.T) {
	const id = "0195f3a0-0000-7000-8000-000000000001"
	p := newProject(t, `echo old >a; chmod 600 a`)
	p.storeVersion1("undo-"+id, `{"version":1,"directory":"DIR","changes":[{"path":"a","before":`+newSide+`,"after":`+oldSide+`}]}`)
	p.wantReversed(false)
	if err := p.session().Undos.TieToRevert("revert", []string{id}); err != nil {
		t.Fatal(err)
	}
	if _, err := p.session().Undos.Unrevert(t.Context(), "revert"); err != nil {
		t.Fatal(err)
	}
	p.wantOutput(`cat a`, "new\n")
	p.wantReversed(true)
}

func TestCommitsAndLooksOfVersion1Open(t *testing.T) {
	p := newRepository(t, "")
	first, _ := p.turn("echo ugly >>a"), p.turn("echo n >>b")
	// Only the record can tell that this commit has the first turn, since a formatter has rewritten it.
	id := strings.TrimSpace(p.sh("sed -i s/ugly/pretty/ a; git commit -qm formatted a; git rev-parse HEAD"))
	for name, content := range map[string]string{
		"commits": `{"version":1,"commits":[{"id":"` + id + `","through":"` + first.MessageID + `","files":["a"]}]}`,
		"looked":  `{"version":1,"latest":"` + first.MessageID + `","previous":""}`,
	} {
		if err := os.WriteFile(filepath.Join(p.store.Dir("s"), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	turns := p.session().Reviews.Turns(t.Context())
	if turns[0].Commit == nil || turns[0].Commit.ID != id || turns[0].SinceLastLook || turns[1].Commit != nil || !turns[1].SinceLastLook {
		t.Errorf("%+v", turns)
	}
}
