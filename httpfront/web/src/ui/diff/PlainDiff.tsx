/** Diffs that are only read, as within a cell's comparison, a receipt or a commit. */

import { structuredPatch } from "diff";
import { Fragment, useMemo, useState } from "react";
import { t } from "../i18n";
import { DiffLine, marksOf } from "./DiffLine";
import { type Hunk, hunkOf, sideOf } from "./patch";

const noMarks = marksOf([], []);
/** Further lines show when the user asks. */
const foldAt = 300;

/** The ending of `file` says how the lines are highlighted. */
export function PlainDiff({ file, hunks }: { file: string; hunks: Hunk[] }) {
  const [limit, setLimit] = useState(foldAt);
  let count = 0;
  const shown = hunks.flatMap(({ lines }) => {
    const room = limit - count;
    count += lines.length;
    return room > 0 ? [lines.slice(0, room)] : [];
  });
  return (
    <div className="plain-diff">
      {shown.map((lines, hunk) => (
        <Fragment key={hunk}>
          {hunk > 0 && <hr />}
          {lines.map((line, at) => (
            <DiffLine key={at} file={file} line={line} side={sideOf(line)} marks={noMarks} />
          ))}
        </Fragment>
      ))}
      {count > limit && (
        <button type="button" className="plain" onClick={() => setLimit(limit * 4)}>
          {t.changes.showMore}
        </button>
      )}
    </div>
  );
}

/** Bounds the time of a diff. Texts that differ in more lines are shown as replaced whole. */
const maxEditLength = 1000;

export function TextDiff({ file, before, after }: { file: string; before: string; after: string }) {
  const hunks = useMemo(() => {
    const [old, next] = [before, after].map((text) => text.replace(/(?<=[^\n])$/, "\n")) as [string, string];
    const signed = (sign: string, text: string) => (text.match(/.*\n/g) ?? []).map((line) => sign + line.slice(0, -1));
    const found = structuredPatch("", "", old, next, "", "", { context: 3, maxEditLength })?.hunks ?? [
      { lines: [...signed("-", old), ...signed("+", next)], oldStart: 1, newStart: 1 },
    ];
    return found.map(({ lines, oldStart, newStart }) => hunkOf(lines, { old: oldStart, new: newStart }));
  }, [before, after]);
  return <PlainDiff file={file} hunks={hunks} />;
}
