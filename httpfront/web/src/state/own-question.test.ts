import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { inPageLanguage } from "./own-question";

const { pt, zh } = await vi.hoisted(async () => ({
  pt: (await vi.importActual("../ui/words/pt/errors")).default,
  zh: (await vi.importActual("../ui/words/zh/errors")).default,
}));
vi.mock("../ui/i18n", () => ({ t: pt }));

const english = { header: "Title", question: "Text", options: [{ label: "Yes" }, { label: "No" }] };
const shown = (wording) => inPageLanguage({ questions: [english], ...wording }).questions[0];

test("a question's title and text are translated around its details, and its answers stay as they are", () => {
  const reasons = [{ code: "guards-unreachable" }, { code: "direct-cells", detail: "a = {}\n$& b" }];
  expect(shown({ code: "allow-write", detail: "a\n$&.csv", reasons })).toEqual({
    header: "Permitir que o agente altere a\n$&.csv?",
    question: `${pt.errors["guards-unreachable"]}\n\nAs células seriam executadas diretamente neste computador:\n\na = {}\n$& b`,
    options: english.options,
  });
  const { header, question } = shown({ code: "shell-bypass", detail: "ls" });
  expect([header, question]).toEqual([
    "Executar sem as outras extensões?",
    expect.stringMatching(/^O Easel.*\n\n\$ ls$/),
  ]);
});

test("another extension's question stays as it is, and so does one with a reason that the page does not know", () => {
  expect(shown({})).toEqual(english);
  expect(shown({ code: "allow-cells", reasons: [{ code: "from-a-newer-build" }] })).toEqual(english);
});

test("each language has all that the sidecar and the extension ask and tell, with a place for its detail", () => {
  const found = (file, pattern) => [
    ...readFileSync(`${import.meta.dirname}/../../../../${file}`, "utf8").matchAll(pattern),
  ];
  const ofExtension = found("sidecar/extension/words.ts", /^ {2}"([\w-]+)": \((\w*)/gm);
  // sync.ts has the words for these two, in English too.
  const ofSidecar = found("bridge/events/codes.go", /Code = "(?!not-sent|selection-dropped)([\w-]+)"/g);
  expect(Math.min(ofExtension.length, ofSidecar.length)).toBeGreaterThan(10);
  for (const { errors } of [pt, zh])
    for (const [, code, detail] of [...ofExtension, ...ofSidecar])
      expect(errors[code], code).toMatch(detail ? /\{\}|[:：]$/ : /./);
});
