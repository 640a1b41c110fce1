import { useMemo } from "react";
import type { ToolPart } from "../../api/wire";
import { DiffLine, marksOf } from "../../ui/diff/DiffLine";
import { isChanged, type Line, parseHunks } from "../../ui/diff/patch";
import { describeSpans, spansBetween, usePointing } from "../../ui/diff/pointing";
import { CodeBlock } from "../../ui/markdown/CodeBlock";
import { selectInTranscript, useTranscriptMarks } from "../../workbench";
import "./diff.css";

/** An edit's diff: side by side where there is room, in one column where there is not. */
export default function Diff({ part, file, patch }: { part: ToolPart; file: string; patch: string }) {
  const hunks = useMemo(() => parseHunks(patch).map(({ lines }) => lines), [patch]);
  const { selected, notes } = useTranscriptMarks(part);
  const pointing = usePointing((from, to) =>
    selectInTranscript(part, describeSpans(spansBetween(hunks.flat(), from, to), hunks)),
  );
  // Older versions of Pi stored only a diff of their own form, which is shown as it is.
  if (hunks.length === 0) return <CodeBlock code={patch} language="diff" />;
  const common = { file, marks: marksOf(selected, notes) };
  return (
    <div className="diff" tabIndex={0} {...pointing}>
      {hunks.map((lines, hunk) => (
        <div key={hunk} className="diff-hunk">
          {runsOf(lines).map((run, at) => (
            <div key={at} className="diff-run">
              {(["old", "new"] as const).map((side) =>
                run.map((line) => line[side] && <DiffLine key={line[side]} line={line} side={side} {...common} />),
              )}
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}

/** Groups the lines that are the same on both sides, and those that were replaced. */
function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run?.[0] && isChanged(run[0]) === isChanged(line)) run.push(line);
    else runs.push([line]);
  }
  return runs;
}
