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
	store, s := newTestStore(t), newScript(1)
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
	messages := store.read(store.save(s))
	same(t, gist(messages), []string{
		"first", "answer", "[branch-summary] went elsewhere", "[bash] bash:completed", "[custom] displayed",
		"[compaction]", "[compaction] so far", "second", "read:completed read:completed",
	})
	same(t, *messages[8].Parts[1].State.Output, "A")
	same(t, messages[6].Info.ParentID, messages[5].Info.ID)
}

func TestReplyStaysOpenUntilItsResultsOrALaterMessage(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.calls("a", "b")
	waiting := s.result("a", "A")
	s.user("never mind")
	transcript := store.open(store.save(s))

	open := shown(t, transcript, waiting)[0]
	same(t, gist([]chat.Message{open}), []string{"read:completed read:pending"})
	same(t, open.Info.Time.Completed, 0)
	open.Interrupt()
	same(t, shown(t, transcript, s.leaf)[0], open)
}

func TestStreamingReplyHasTheIDsOfTheStoredOne(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	prompt := s.user("hi")
	sent := s.clock + 500
	s.reply("hello")
	transcript := store.open(store.save(s))
	stored := shown(t, transcript, s.leaf)[1]
	streaming := transcript.Position(prompt).Convert(&chat.PiMessage{
		Role: chat.RoleAssistant, StopReason: chat.StopPending, Timestamp: sent, Content: []chat.PiBlock{{Type: chat.BlockText}},
	})
	same(t, streaming.Info.Time.Created, stored.Info.Time.Created)
	same(t, streaming.Parts[1].ID, stored.Parts[1].ID)
}

func TestMigrationOfFormatOneKeepsTheMessages(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.user("hi")
	s.message("hookMessage", `"customType":"x","content":"hooked","display":true`)
	s.calls("a")
	s.result("a", "A")
	old := regexp.MustCompile(`"id":"\w{8}","parentId":[^,]+,|"version":3,`).ReplaceAllString(s.text(), "")
	path := store.write(store.pathOf(s), old)
	transcript := store.open(path)
	oldLeaf, before := transcript.Last(), store.read(path)
	same(t, gist(before), []string{"hi", "[custom] hooked", "read:completed"})

	store.write(path, strings.Replace(s.text(), "hookMessage", "custom", 1))
	same(t, shown(t, transcript, s.leaf), before)
	_, extends, err := transcript.Since(oldLeaf, s.leaf)
	check(t, err)
	same(t, extends, false)
}

func TestRewriteToTheSameLengthIsNoticed(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.user("one" + strings.Repeat(" ", 600))
	path := store.save(s)
	store.read(path)
	info, err := os.Stat(path)
	check(t, err)
	store.write(path, strings.Replace(s.text(), "one", "two", 1))
	check(t, os.Chtimes(path, info.ModTime(), info.ModTime().Add(1e9)))
	same(t, store.open(path).Summary().Title, "two")
}

func TestChainOfTwentyThousandOpensAndPages(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	for i := range 20_000 {
		s.user(fmt.Sprint(i))
	}
	transcript := store.open(store.save(s))
	last, more, err := transcript.Page(s.leaf, "", 2)
	check(t, err)
	same(t, gist(last), []string{"19998", "19999"})
	same(t, more, true)
}

func TestUnknownLeafAndMessageAreNotFound(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.user("hi")
	transcript := store.open(store.save(s))
	_, _, noLeaf := transcript.Page("nope", "", 0)
	_, _, noCursor := transcript.Page(s.leaf, "0", 0)
	_, noMessage := transcript.Message(s.leaf, "z")
	_, noFile := store.Transcript(store.pathOf(newScript(2)))
	for _, err := range []error{noLeaf, noCursor, noMessage, noFile} {
		same(t, errors.Is(err, ErrNotFound), true)
	}
}

func TestRevertedMessagesStayUntilTheNextOne(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.user("one")
	kept := s.reply("1")
	prompt := s.user("two")
	end := s.reply("2")
	messages := store.read(store.save(s))

	transcript := store.open(store.pathOf(s))
	before, err := transcript.Before(end, messages[2].Info.ID)
	check(t, err)
	holder, err := transcript.Entry(end, messages[2].Info.ID)
	check(t, err)
	same(t, []string{before, holder}, []string{kept, prompt})

	s.move(kept, messages[2].Info.ID)
	s.move(kept, messages[1].Info.ID)
	s.add("thinking_level_change", `"thinkingLevel":"high"`)
	same(t, store.read(store.save(s)), messages)
	messageID, from, _ := transcript.Reverted(s.leaf)
	same(t, []string{messageID, from}, []string{messages[1].Info.ID, end})
	same(t, transcript.Summary().Revert, &chat.Revert{MessageID: messageID})
	same(t, transcript.Position(s.leaf), transcript.Position(kept))

	s.user("three")
	same(t, gist(store.read(store.save(s))), []string{"one", "1", "three"})
	same(t, transcript.Summary().Revert, nil)
}

func TestThinkingLevelIsTheLastOnTheBranch(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	unset := s.user("one")
	s.add("thinking_level_change", `"thinkingLevel":"low"`)
	low := s.user("two")
	s.add("thinking_level_change", `"thinkingLevel":"high"`)
	high := s.user("three")
	s.leaf = low
	sibling := s.user("three again")
	transcript := store.open(store.save(s))
	for leaf, want := range map[string]string{unset: "", low: "low", high: "high", sibling: "low"} {
		level, err := transcript.Thinking(leaf)
		check(t, err)
		same(t, level, want)
	}
}

func TestForkOfARevertedSessionIsNotReverted(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	s.user("one")
	s.add("custom", `"customType":"easel-move","data":{"revert":"some-message","from":"not-copied"}`)
	transcript := store.open(store.save(s))
	_, _, reverted := transcript.Reverted(s.leaf)
	same(t, reverted, false)
	same(t, transcript.Summary().Revert, nil)
}

func TestTreeHasPromptsTextsAndBranchEnds(t *testing.T) {
	store, s := newTestStore(t), newScript(1)
	question := s.user("question")
	s.calls("a")
	s.result("a", "A")
	answer := s.reply("answer")
	s.leaf = question
	s.calls("b")
	result := s.result("b", "B")
	var got []string
	for _, n := range store.open(store.save(s)).Tree(s.leaf) {
		got = append(got, fmt.Sprintf("%s>%s %s %q %t", n.ParentID, n.ID, n.Role, n.Text, n.Active))
	}
	same(t, got, []string{
		">" + question + ` user "question" true`,
		question + ">" + answer + ` assistant "answer" false`,
		question + ">" + result + ` assistant "" true`,
	})
}
