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
	got := diffOf(numbered(12, nil), numbered(12, map[int]string{2: "two\r\n", 12: "12"})).Unified()
	want := "@@ -1,5 +1,5 @@\n 1\n-2\n+two\r\n 3\n 4\n 5\n@@ -9,4 +9,4 @@\n 9\n 10\n 11\n-12\n+12\n\\ No newline at end of file\n"
	if got != want {
		t.Errorf("got %q", got)
	}
	if got := diffOf("", "a\n").Unified(); got != "@@ -0,0 +1,1 @@\n+a\n" {
		t.Errorf("a new file is %q", got)
	}
}

func TestManyScatteredEditsAreCountedOneByOne(t *testing.T) {
	replaced := map[int]string{}
	for n := 1; n <= 60_000; n += 10 {
		replaced[n] = "changed\n"
	}
	if additions, deletions := diffOf(numbered(60_000, nil), numbered(60_000, replaced)).Count(); additions != 6000 || deletions != 6000 {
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
		d := diffOf(before, strings.TrimSuffix(after, "\r\n"))
		all := random.Perm(d.Hunks())
		if d.revert(all) != before {
			t.Fatalf("reverting all of %q gives %q, not %q", after, d.revert(all), before)
		}
		text := d.revert(all[:len(all)/2])
		if found, ok := d.undoneExactly(text); !ok || d.revert(found) != text {
			t.Fatalf("%q is not recognised between %q and %q", text, before, after)
		}
		if _, ok := d.undoneExactly(text + "x"); ok {
			t.Fatalf("a changed text is recognised between %q and %q", before, after)
		}
	}
}

func TestHunksAreUndoneBesideLaterEdits(t *testing.T) {
	d := diffOf(numbered(60, nil), numbered(60, map[int]string{5: "five\n", 30: "", 50: "50\nadded\n"}))
	for _, c := range []struct {
		name          string
		current, want map[int]string
		hunks, undone []int
	}{
		{
			name: "15 lines away", hunks: []int{0},
			current: map[int]string{5: "five\n", 20: "mine\n", 30: "", 50: "50\nadded\n"},
			want:    map[int]string{20: "mine\n", 30: "", 50: "50\nadded\n"},
		},
		{
			name: "on the next line, after other hunks were undone", undone: []int{1, 2},
			current: map[int]string{5: "five\n", 6: "mine\n"}, want: map[int]string{6: "mine\n"},
		},
		{name: "on the hunk's own line", current: map[int]string{5: "mine\n"}, undone: []int{1, 2}},
		{name: "on the line that the hunk added", current: map[int]string{50: "50\nmine\n"}, undone: []int{0, 1}},
		{name: "in the place of the line that the hunk deleted", current: map[int]string{30: "mine\n"}, undone: []int{0, 2}},
	} {
		current := numbered(60, c.current)
		if got := d.Undone(current); !slices.Equal(got, c.undone) {
			t.Errorf("%s: hunks %v count as undone", c.name, got)
		}
		if got, ok := d.Undo(current, c.hunks); ok != (c.want != nil) || ok && got != numbered(60, c.want) {
			t.Errorf("%s: got %q, %v", c.name, got, ok)
		}
	}
}

func TestALineThatRepeatsIsNotTakenOutTwice(t *testing.T) {
	d := diffOf("top\na\na\na\n"+numbered(20, nil), "top\na\na\na\na\n"+numbered(20, nil))
	current := "top\na\na\na\n" + numbered(20, map[int]string{15: "mine\n"})
	if got, ok := d.Undo(current, nil); !ok || got != current {
		t.Errorf("got %q, %v", got, ok)
	}
}

func TestLongTextsGetExactHunksHoweverHardTheyAreToCompare(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	unique := linesOf(numbered(30_000, nil))
	shuffled := slices.Clone(unique)
	random.Shuffle(20_000, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	repeating := make([]string, 30_000)
	for i := range repeating {
		repeating[i] = fmt.Sprintln(random.IntN(50))
	}
	thinned := slices.Clone(repeating)
	for i := 20_000; i > 0; i -= 10 {
		thinned = slices.Delete(thinned, i, i+1)
	}
	for name, c := range map[string][2][]string{"shuffled": {unique, shuffled}, "repeating": {repeating, thinned}} {
		before, rest := strings.Join(c[0], ""), strings.Join(c[1][:len(c[1])-1], "")
		d := diffOf(before, rest+"last\n")
		if got, _ := d.Undo(rest+"last\n", []int{d.Hunks() - 1}); got != strings.Join(c[1], "") {
			t.Errorf("%s: undoing the last line's hunk changes other lines", name)
		}
		if d.revert(random.Perm(d.Hunks())) != before {
			t.Errorf("%s: the hunks do not lead back", name)
		}
	}
	if additions, deletions := Compare(repeating, thinned).Count(); additions != 0 || deletions != 2000 {
		t.Errorf("+%d -%d", additions, deletions)
	}
}

func TestStoredRangesAreUsedOnlyForTheirOwnTexts(t *testing.T) {
	stored := Ranges{{0, 0, 0, 1}}
	if got := Restore("a\n", "a\na\n", stored).Ranges(); !slices.Equal(got, stored) {
		t.Errorf("got %v", got)
	}
	if got := Restore("a\n", "a\nb\n", stored).Ranges(); !slices.Equal(got, Ranges{{1, 1, 1, 2}}) {
		t.Errorf("got %v", got)
	}
}

func TestMerge(t *testing.T) {
	for _, c := range []struct{ name, ours, theirs, want string }{
		{"apart", "A\nb\nc\n", "a\nb\nc\nd\n", "A\nb\nc\nd\n"},
		{"alike", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"},
		{"adjacent", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"},
		{"one line", "A\nb\nc\n", "x\nb\nc\n", ""},
		{"two insertions at one place", "a\nx\nb\nc\n", "a\ny\nb\nc\n", ""},
		{"a line after one without an ending", "a\nb\nc", "a\nb\nc\nd\n", ""},
	} {
		if got, ok := Merge("a\nb\nc\n", c.ours, c.theirs); got != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q, %v", c.name, got, ok)
		}
	}
}

func diffOf(oldText, newText string) Diff { return Compare(linesOf(oldText), linesOf(newText)) }
