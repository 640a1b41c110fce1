import { expect, test } from "vitest";
import { matching } from "./match";

const entries = [
  { label: "Sparse arrays" },
  { label: "Fix the parser", words: "compiler" },
  { label: "Parse" },
  { label: "Nova sessão" },
  { label: "修复画布的问题" },
  { label: "/review" },
  { label: "a (b) [c] *" },
];

test.each([
  ["parse", ["Parse", "Fix the parser", "Sparse arrays"]],
  ["PARS fi", ["Fix the parser"]],
  ["compiler fix", ["Fix the parser"]],
  ["sessao", ["Nova sessão"]],
  ["画布", ["修复画布的问题"]],
  ["review", ["/review"]],
  ["/", ["/review"]],
  ["[c] *", ["a (b) [c] *"]],
  ["parser nova", []],
])("%s finds %j", (query, labels) => {
  expect(matching(query, entries).map(({ label }) => label)).toEqual(labels);
});
