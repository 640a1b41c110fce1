package history

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

func TestTranscriptIsTheActiveBranchWithEveryKindOfMessage(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.message("system", `"content":"prompt"`)
	s.user("first")
	fork := s.reply("answer")
	s.user("abandoned")
	s.leaf = fork
	s.add("branch_summary", `"summary":"went elsewhere"`)
	s.add("from_the_future", `"message":{"role":"user","content":"skipped"}`)
	s.message("bashExecution", `"command":"ls","output":"a","exitCode":0`)
	s.add("custom_message", `"customType":"x","content":"hidden","display":false`)
	s.add("custom_message", `"customType":"x","content":"displayed","display":true`)
	s.add("compaction", `"summary":"so far"`)
	s.user("second")
	s.calls("a", "b")
	s.result("b", "B")
	s.result("a", "A")
	messages := d.read(d.save(s))
	same(t, gist(messages), []string{
		"first", "answer", "[branch-summary] went elsewhere", "[bash] bash:completed", "[custom] displayed",
		"[compaction]", "[compaction] so far", "second", "read:completed read:completed",
	})
	same(t, *messages[8].Parts[1].State.Output, "A")
	same(t, messages[6].Info.ParentID, messages[5].Info.ID)
}

func TestReplyStaysOpenUntilItsResultsOrALaterMessage(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.calls("a", "b")
	waiting := s.result("a", "A")
	s.user("never mind")
	transcript := d.open(d.save(s))

	open := shown(t, transcript, waiting)[0]
	same(t, gist([]chat.Message{open}), []string{"read:completed read:pending"})
	same(t, open.Info.Time.Completed, 0)
	open.Interrupt()
	same(t, shown(t, transcript, s.leaf)[0], open)
}

func TestStreamingReplyHasTheIDsOfTheStoredOne(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	prompt := s.user("hi")
	sent := s.clock + 500
	s.reply("hello")
	transcript := d.open(d.save(s))
	stored := shown(t, transcript, s.leaf)[1]
	streaming := transcript.Position(prompt).Project(&chat.PiMessage{
		Role: chat.RoleAssistant, StopReason: chat.StopPending, Timestamp: sent, Content: []chat.PiBlock{{Type: chat.BlockText}},
	})
	same(t, streaming.Info.Time.Created, stored.Info.Time.Created)
	same(t, streaming.Parts[1].ID, stored.Parts[1].ID)
}

func TestMigrationOfFormatOneKeepsTheMessages(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.user("hi")
	s.message("hookMessage", `"customType":"x","content":"hooked","display":true`)
	s.calls("a")
	s.result("a", "A")
	old := regexp.MustCompile(`"id":"\w{8}","parentId":[^,]+,|"version":3,`).ReplaceAllString(s.text(), "")
	path := d.write(d.pathOf(s), old)
	transcript := d.open(path)
	oldLeaf, before := transcript.Last(), d.read(path)
	same(t, gist(before), []string{"hi", "[custom] hooked", "read:completed"})

	d.write(path, strings.Replace(s.text(), "hookMessage", "custom", 1))
	same(t, shown(t, transcript, s.leaf), before)
	_, extends, err := transcript.Since(oldLeaf, s.leaf)
	check(t, err)
	same(t, extends, false)
}

func TestRewriteToTheSameLengthIsNoticed(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.user("one" + strings.Repeat(" ", 600))
	path := d.save(s)
	d.read(path)
	info, err := os.Stat(path)
	check(t, err)
	d.write(path, strings.Replace(s.text(), "one", "two", 1))
	check(t, os.Chtimes(path, info.ModTime(), info.ModTime().Add(1e9)))
	same(t, d.open(path).Summary().Title, "two")
}

func TestChainOfTwentyThousandOpensAndPages(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	for i := range 20_000 {
		s.user(fmt.Sprint(i))
	}
	transcript := d.open(d.save(s))
	last, more, err := transcript.Page(s.leaf, "", 2)
	check(t, err)
	same(t, gist(last), []string{"19998", "19999"})
	same(t, more, true)
}

func TestUnknownLeafAndMessageAreNotFound(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.user("hi")
	transcript := d.open(d.save(s))
	_, _, noLeaf := transcript.Page("nope", "", 0)
	_, _, noCursor := transcript.Page(s.leaf, "0", 0)
	_, noMessage := transcript.Message(s.leaf, "z")
	_, noFile := d.Transcript(d.pathOf(newScript(2)))
	for _, err := range []error{noLeaf, noCursor, noMessage, noFile} {
		same(t, errors.Is(err, ErrNotFound), true)
	}
}

func TestRevertedMessagesStayUntilTheNextOne(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.user("one")
	kept := s.reply("1")
	prompt := s.user("two")
	end := s.reply("2")
	messages := d.read(d.save(s))

	transcript := d.open(d.pathOf(s))
	before, err := transcript.Before(end, messages[2].Info.ID)
	check(t, err)
	holder, err := transcript.Entry(end, messages[2].Info.ID)
	check(t, err)
	same(t, []string{before, holder}, []string{kept, prompt})

	s.move(kept, messages[2].Info.ID)
	s.move(kept, messages[1].Info.ID)
	s.add("thinking_level_change", `"thinkingLevel":"high"`)
	same(t, d.read(d.save(s)), messages)
	messageID, from, _ := transcript.Reverted(s.leaf)
	same(t, []string{messageID, from}, []string{messages[1].Info.ID, end})
	same(t, transcript.Summary().Revert, &chat.Revert{MessageID: messageID})
	same(t, transcript.Position(s.leaf), transcript.Position(kept))

	s.user("three")
	same(t, gist(d.read(d.save(s))), []string{"one", "1", "three"})
	same(t, transcript.Summary().Revert, nil)
}

func TestThinkingLevelIsTheLastOnTheBranch(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	unset := s.user("one")
	s.add("thinking_level_change", `"thinkingLevel":"low"`)
	low := s.user("two")
	s.add("thinking_level_change", `"thinkingLevel":"high"`)
	high := s.user("three")
	s.leaf = low
	sibling := s.user("three again")
	transcript := d.open(d.save(s))
	for leaf, want := range map[string]string{unset: "", low: "low", high: "high", sibling: "low"} {
		level, err := transcript.Thinking(leaf)
		check(t, err)
		same(t, level, want)
	}
}

func TestForkOfARevertedSessionIsNotReverted(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	s.user("one")
	s.add("custom", `"customType":"easel-move","data":{"revert":"some-message","from":"not-copied"}`)
	transcript := d.open(d.save(s))
	_, _, reverted := transcript.Reverted(s.leaf)
	same(t, reverted, false)
	same(t, transcript.Summary().Revert, nil)
}

func TestTreeHasPromptsTextsAndBranchEnds(t *testing.T) {
	d, s := newDesk(t), newScript(1)
	question := s.user("question")
	s.calls("a")
	s.result("a", "A")
	answer := s.reply("answer")
	s.leaf = question
	s.calls("b")
	result := s.result("b", "B")
	var got []string
	for _, n := range d.open(d.save(s)).Tree(s.leaf) {
		got = append(got, fmt.Sprintf("%s>%s %s %q %t", n.ParentID, n.ID, n.Role, n.Text, n.Active))
	}
	same(t, got, []string{
		">" + question + ` user "question" true`,
		question + ">" + answer + ` assistant "answer" false`,
		question + ">" + result + ` assistant "" true`,
	})
}
