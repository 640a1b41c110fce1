/** Two versions of a text file. Markdown is read rendered. Of other files, only lines are followed. */

import { Text } from "@codemirror/state";
import { diffArrays, diffWords } from "diff";
import { useEffect, useRef } from "react";
import { t } from "../../ui/i18n";
import { lexFile, type Reading } from "../../ui/markdown/file";
import { findMarkup } from "../../ui/markdown/html-tags";
import { MarkdownFile } from "../../ui/markdown/MarkdownFile";
import { RangeMarks } from "../../ui/RangeMarks";
import type { Comparison, Section, Versions } from "../contract";
import { excerpt } from "../kit/excerpt";
import { showing } from "../kit/render";
import { followEditedLines } from "./edited-lines";
import { TextFile } from "./file";
import type { RangeAnchor } from "./follow";
import { isMarkdownPath } from "./paths";
import { renderedOf } from "./source-map";
import "./compare.css";

/** Neighbouring blocks that are the same in both versions, or that differ. */
interface Run {
  before: string;
  after: string;
  /** Where it starts in the second version. */
  line: number;
}

/** Bounds the time of a diff, in blocks or words. */
const maxEditLength = 1000;
/** Unchanged text is drawn in pieces of about this many characters, as they come into view. */
const pieceLength = 4000;

/** Each with the empty lines that follow it. */
function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  for (const { type, raw } of lexFile(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"))) {
    blocks.push(type === "space" ? (blocks.pop() ?? "") + raw : raw);
  }
  return blocks;
}

const lineCount = (text: string) => text.split("\n").length - 1;

function runsOf(before: string, after: string): Run[] {
  const [old, next] = [blocksOf(before), blocksOf(after)];
  const comparator = (a: string, b: string) => a.trimEnd() === b.trimEnd();
  const parts = diffArrays(old, next, { comparator, maxEditLength }) ?? [
    { value: old, added: false, removed: true },
    { value: next, added: true, removed: false },
  ];
  const runs: Run[] = [];
  let line = 1;
  for (const { value, added, removed } of parts) {
    for (const block of value) {
      const last = runs.at(-1);
      const differs = last && last.before !== last.after;
      const continues = added || removed ? differs : last && !differs && last.after.length < pieceLength;
      const run = last && continues ? last : { before: "", after: "", line };
      if (run !== last) runs.push(run);
      if (!added) run.before += block;
      if (removed) continue;
      run.after += block;
      line += lineCount(block);
    }
  }
  return runs;
}

export function compareText({ path, before = "", after = "" }: Versions): Comparison {
  const runs = isMarkdownPath(path) ? runsOf(before, after) : [];
  const ids = runs.flatMap((run, index) => (run.before === run.after ? [] : `${index}`));
  const kindOf = (run: Run) => t.compare.kinds[!run.before ? "added" : run.after ? "changed" : "removed"];
  const sectionOf = (run: Run, index: number): Section => ({
    ...(run.before === run.after
      ? { differences: [] }
      : { differences: [`${index}`], title: t.compare.passage(run.line, kindOf(run)) }),
    show: showing(() => <RunView {...run} />),
  });
  return {
    differences: ids,
    describe(id) {
      const run = runs[Number(id)] as Run;
      return {
        text: t.compare.passage(run.line, kindOf(run)),
        elementIds: [`L${run.line}-L${run.line + lineCount(run.after.trimEnd())}`],
        before: excerpt(run.before.trim(), 2000),
        after: excerpt(run.after.trim(), 2000),
      };
    },
    sections: (only) => runs.flatMap((run, index) => (!only || only.includes(`${index}`) ? sectionOf(run, index) : [])),
    // The host works out which differences concern a note on lines.
    follow: (ids, anchor) => ({
      elementIds: followEditedLines(linesIn(before), linesIn(after), ids, anchor as RangeAnchor[] | undefined),
      differences: [],
    }),
  };
}

const linesIn = (file: string) => Text.of(new TextFile(file).text.split("\n"));

const markupOf = (text: string) =>
  findMarkup(text)
    .map(({ raw }) => raw)
    .join();

function RunView({ before, after, line }: Run) {
  // A change to a comment or a tag could not be seen if they were rendered.
  const reading = { isExcerpt: line > 1, showsMarkup: markupOf(before) !== markupOf(after) };
  if (before === after) return <Passage text={after} reading={reading} />;
  const words = (before && after && diffWords(before, after, { maxEditLength })) || [];
  const rangesIn = (text: string, own: "added" | "removed", other: "added" | "removed") => {
    let at = 0;
    return words.flatMap((part): [number, number][] => {
      if (part[other]) return [];
      // The diff evens out the space between words, so each is looked for.
      const tokens = part.value.match(/\S+/g) ?? [];
      const from = Math.max(at, text.indexOf(tokens[0] ?? "", at));
      for (const token of tokens) at = Math.max(at, text.indexOf(token, at) + token.length);
      return part[own] ? [[from, at]] : [];
    });
  };
  return (
    <>
      {before && (
        <Passage text={before} reading={reading} kind="removed" changed={rangesIn(before, "removed", "added")} />
      )}
      {after && <Passage text={after} reading={reading} kind="added" changed={rangesIn(after, "added", "removed")} />}
    </>
  );
}

function Passage({
  text,
  reading,
  kind,
  changed = [],
}: {
  text: string;
  reading: Reading;
  kind?: "added" | "removed";
  changed?: [number, number][];
}) {
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (kind) for (const details of content.current?.querySelectorAll("details") ?? []) details.open = true;
  }, [kind, text]);
  const find = (root: HTMLElement) =>
    changed.flatMap(([from, to]) => {
      const range = renderedOf(root, text, from, to);
      return range ? { range } : [];
    });
  return (
    <div className="markdown-passage" role={kind && { added: "insertion", removed: "deletion" }[kind]}>
      <div ref={content}>
        <MarkdownFile text={text} {...reading} />
      </div>
      {changed.length > 0 && <RangeMarks content={content} find={find} version={text} />}
    </div>
  );
}
