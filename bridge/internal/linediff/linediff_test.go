package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func numbered(count int, replaced map[int]string) string {
	var text strings.Builder
	for n := 1; n <= count; n++ {
		line, ok := replaced[n]
		if !ok {
			line = fmt.Sprintln(n)
		}
		text.WriteString(line)
	}
	return text.String()
}

func TestUnifiedHasContextAndMarksAMissingNewline(t *testing.T) {
	got := New(numbered(12, nil), numbered(12, map[int]string{2: "two\r\n", 12: "12"})).Unified()
	want := "@@ -1,5 +1,5 @@\n 1\n-2\n+two\r\n 3\n 4\n 5\n@@ -9,4 +9,4 @@\n 9\n 10\n 11\n-12\n+12\n\\ No newline at end of file\n"
	if got != want {
		t.Errorf("got %q", got)
	}
	if got := New("", "a\n").Unified(); got != "@@ -0,0 +1,1 @@\n+a\n" {
		t.Errorf("a new file is %q", got)
	}
}

func TestManyScatteredEditsAreCountedOneByOne(t *testing.T) {
	replaced := map[int]string{}
	for n := 1; n <= 60_000; n += 10 {
		replaced[n] = "changed\n"
	}
	if additions, deletions := New(numbered(60_000, nil), numbered(60_000, replaced)).Count(); additions != 6000 || deletions != 6000 {
		t.Errorf("+%d -%d", additions, deletions)
	}
}

func TestAnyHunksCanBeRevertedAndRecognised(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	line := func() string { return []string{"a\n", "b\n", "\n", "a\r\n"}[random.IntN(4)] }
	for range 500 {
		var before, after string
		for range random.IntN(80) {
			same := line()
			before, after = before+same, after+[]string{"", line() + same, same}[min(random.IntN(20), 2)]
		}
		d := New(before, strings.TrimSuffix(after, "\r\n"))
		all := random.Perm(d.Hunks())
		if d.Revert(all) != before {
			t.Fatalf("reverting all of %q gives %q, not %q", after, d.Revert(all), before)
		}
		text := d.Revert(all[:len(all)/2])
		if found, ok := d.Reverted(text); !ok || d.Revert(found) != text {
			t.Fatalf("%q is not recognised between %q and %q", text, before, after)
		}
		if _, ok := d.Reverted(text + "x"); ok {
			t.Fatalf("a changed text is recognised between %q and %q", before, after)
		}
	}
}

func TestRevertedNamesTheHunks(t *testing.T) {
	d := New(numbered(30, nil), numbered(30, map[int]string{1: "", 15: "x\n", 30: "y\n"}))
	if found, _ := d.Reverted(numbered(30, map[int]string{15: "x\n"})); !slices.Equal(found, []int{0, 2}) {
		t.Errorf("found %v", found)
	}
}

func TestMerge(t *testing.T) {
	for _, c := range []struct{ name, ours, theirs, want string }{
		{"apart", "A\nb\nc\n", "a\nb\nc\nd\n", "A\nb\nc\nd\n"},
		{"alike", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"},
		{"one line", "A\nb\nc\n", "x\nb\nc\n", ""},
		{"adjacent", "a\nb\nc", "a\nb\nc\nd\n", ""},
	} {
		if got, ok := Merge("a\nb\nc\n", c.ours, c.theirs); got != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q, %v", c.name, got, ok)
		}
	}
}
