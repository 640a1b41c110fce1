import { expect, test } from "vitest";
import { splitSkill, typedText } from "./stored-prompt";

const block = '<skill name="tidy" location="/s/SKILL.md">\nBe neat.\n</skill>';
const mention = '@"main · 3 elements"';

test("a skill's block is told from the user's text", () => {
  expect(splitSkill(`${block}\n\n  this`)).toEqual({ skill: { name: "tidy", body: "Be neat." }, text: "  this" });
  expect(splitSkill(block).text).toBe("");
  expect(splitSkill(`see ${block}`)).toEqual({ text: `see ${block}` });
});

test("a prompt goes back to the composer as it was typed", () => {
  expect(typedText(`${block}\n\n${mention} these`, [{ mention }])).toBe("/skill:tidy these");
  expect(typedText(`${mention} a lookalike`)).toBe(`${mention} a lookalike`);
});

test("the lines of notes are left out if the notes come back themselves", () => {
  const notes = [
    { mention, note: true },
    { mention: '@"a.js:3 · 1 element"', note: true },
  ];
  const stored = `${mention} two\nlines\n${notes[1].mention}\n\n${mention} and this`;
  expect(typedText(stored, [...notes, { mention }], ["two\nlines", ""])).toBe("and this");
  expect(typedText(`${mention} alone`, notes, ["alone"])).toBe("");
  expect(typedText(`${mention} alone`, notes)).toBe(`${mention} alone`);
});
