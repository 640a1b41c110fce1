import { expect, test } from "vitest";
import { withFileLines, withoutFileLines } from "./attached-files";
import { blank, isBlank, merge, sameDraft, withoutStart } from "./draft-merge";

const folder = "/home/a b/.pi/agent/easel/attachments/0198c0de-0000-7000-8000-000000000001";
const log = { path: `${folder}/0123456789ab/a [1] $&.log`, size: 0 };
const pdf = { path: `${folder}/ba9876543210/报告.pdf`, size: 1200 };

test.each(["", " ", "\n", "\n\n", "why", "why\n", "\n\nwhy\n\n"])("the text %j comes back as it was typed", (text) => {
  for (const files of [[], [log], [log, pdf]]) {
    expect(withoutFileLines(withFileLines({ text, files }))).toEqual({ text, files });
  }
});

test("the line is the one that is stored in sessions", () => {
  expect(withFileLines({ text: "why", files: [pdf] })).toBe(`why\n\n[Attached file, 1200 bytes: "${pdf.path}"]`);
});

test("prompts that have returned to the draft give up their files, each once", () => {
  const prompts = [{ text: "", files: [log] }, { text: "a", files: [pdf, log] }, { text: "b" }];
  expect(withoutFileLines(prompts.map(withFileLines).join("\n\n"))).toEqual({ text: "a\n\nb", files: [log, pdf] });
});

test("a line about a file that was not attached stays text", () => {
  const text = 'see\n[Attached file, 1 bytes: "/etc/hosts"]';
  expect(withoutFileLines(text)).toEqual({ text, files: [] });
});

test("a file alone is a draft, and two tabs' edits of the files both count", () => {
  const having = (...files: (typeof log)[]) => ({ ...blank, files });
  expect(isBlank(having(log))).toBe(false);
  expect(sameDraft(having(log), having(pdf))).toBe(false);
  expect(merge(blank, having(log), having(pdf)).files).toEqual([pdf, log]);
  expect(merge(blank, having(log), having(log)).files).toEqual([log]);
  expect(merge(having(log), blank, having(log, pdf)).files).toEqual([pdf]);
  expect(merge(having(log), having(log), blank).files).toEqual([]);
  expect(withoutStart(having(log, pdf), having(log))?.files).toEqual([pdf]);
});
