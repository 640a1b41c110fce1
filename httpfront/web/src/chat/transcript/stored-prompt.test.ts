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
