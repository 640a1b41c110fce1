import type { SentSelection } from "../../api/wire";

const skillBlock = /^<skill name="([^"]+)"[^>\n]*>\n([\s\S]*?)\n<\/skill>(?:\n\n|$)/;

/** Pi stores `/skill:NAME text` with the whole skill in front of the text. */
export function splitSkill(stored: string): { skill?: { name: string; body: string }; text: string } {
  const [block, name = "", body = ""] = skillBlock.exec(stored) ?? [];
  return block ? { skill: { name, body }, text: stored.slice(block.length) } : { text: stored };
}

/**
 * What the user typed to get a stored prompt: a skill by its name, and no mention of a selection. The lines of its
 * notes stay, unless their `comments` are given.
 */
export function typedText(stored: string, selections: SentSelection[] = [], comments: string[] = []): string {
  const { skill, text: withNotes } = splitSkill(stored);
  const lines = comments.map((comment, at) => `${selections[at]?.mention} ${comment.trim()}`.trim()).join("\n");
  const text = lines && withNotes.startsWith(lines) ? withNotes.slice(lines.length + 2) : withNotes;
  const own = selections.reduce(
    (rest, { mention, note }) => (!note && rest.startsWith(mention) ? rest.slice(mention.length + 1) : rest),
    text,
  );
  return skill ? `/skill:${skill.name} ${own}` : own;
}
