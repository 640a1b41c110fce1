import { useEffect, useEffectEvent, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { VList, type VListHandle } from "virtua";
import { DiffLine, type DiffMarks, marksOf } from "../../ui/diff/DiffLine";
import { sideOf } from "../../ui/diff/patch";
import { type Span, spansBetween, usePointing } from "../../ui/diff/pointing";
import { ChangeWarnings } from "../../ui/diff/UndoPreview";
import { t } from "../../ui/i18n";
import { Aside } from "./Aside";
import type { Changes } from "./changes";
import { FileList } from "./FileList";
import { FileHeader, FileSummary, GapRow, HunkHeader } from "./FileRows";
import type { FileDiff } from "./file";
import { useKeys } from "./keys";
import { seenKey, setSeen, usePreferences } from "./preferences";
import { lineOn, type Row, rowsOf } from "./rows";
import { Toolbar } from "./Toolbar";
import { UndoOutcome } from "./undo";

export function ChangesView({ changes, open }: { changes: Changes; open(target: string): void }) {
  const { review, files, selected, notes, reveal } = useSyncExternalStore(changes.subscribe, changes.get);
  const preferences = usePreferences();
  const list = useRef<VListHandle>(null);
  const [current, setCurrent] = useState<string>();

  const { session } = changes.routes.address;
  const seen = useMemo(() => {
    const keys = new Set(preferences.seen);
    return new Set(files.filter(({ info }) => keys.has(seenKey(session, info))));
  }, [files, preferences.seen, session]);
  const rows = useMemo(
    () =>
      files.flatMap((file): Row[] => [
        { type: "header", file },
        ...(seen.has(file) ? [] : rowsOf(file, preferences.split)),
      ]),
    [files, seen, preferences.split],
  );
  const marks = useMemo(() => ({ ...marksOf([], notes), selected }), [selected, notes]);

  const showFile = (file: FileDiff) => {
    list.current?.scrollToIndex(rows.findIndex((row) => row.file === file));
    setCurrent(file.path);
  };
  const markSeen = (file: FileDiff, isSeen: boolean) => setSeen(seenKey(session, file.info), isSeen);
  const currentFile = files.find(({ path }) => path === current) ?? files[0];
  const onKeyDown = useKeys({
    changes,
    rows,
    list,
    currentFile,
    showFile,
    setCurrent,
    toggleSeen: (file) => markSeen(file, !seen.has(file)),
  });

  const pointing = usePointing((from, to) => {
    changes.select(spansBetween(changes.fileAt(from.file)?.runs.flat() ?? [], from, to));
    setCurrent(from.file);
  });

  const scrollTo = useEffectEvent(({ file, side, first }: Span) => {
    const diff = changes.fileAt(file);
    if (diff && seen.has(diff)) markSeen(diff, false);
    const line = rows.findIndex((row) => row.file === diff && (lineOn(row, side)?.[side] ?? 0) >= first);
    list.current?.scrollToIndex(line < 0 ? rows.findIndex((row) => row.file === diff) : line, { align: "center" });
    setCurrent(file);
  });
  useEffect(() => reveal && scrollTo(reveal.span), [reveal]);

  /** The current file is the one at the top, unless the one chosen is still in sight. */
  function onScroll(offset: number) {
    const [top, bottom] = [offset + 1, offset + (list.current?.viewportSize ?? 0)].map((at) =>
      list.current?.findItemIndex(at),
    );
    const inSight = rows.slice(top, (bottom ?? 0) + 1).map(({ file }) => file.path);
    setCurrent((chosen) => (chosen !== undefined && inSight.includes(chosen) ? chosen : inSight[0]));
  }

  function render(row: Row) {
    switch (row.type) {
      case "header":
        return <FileHeader changes={changes} file={row.file} seen={seen.has(row.file)} onSeen={markSeen} open={open} />;
      case "summary":
        return <FileSummary changes={changes} file={row.file} />;
      case "gap":
        return <GapRow changes={changes} file={row.file} index={row.index} />;
      case "hunk":
        return <HunkHeader changes={changes} file={row.file} index={row.index} />;
      default:
        return <Lines row={row} marks={marks} />;
    }
  }

  return (
    <div className="editing-surface changes">
      <Toolbar changes={changes} open={open} />
      <ChangeWarnings of={review} />
      <Aside review={review} />
      {files.length === 0 ? (
        <p className="stand-in">{t.changes.empty}</p>
      ) : (
        // biome-ignore lint/a11y/noStaticElementInteractions: the keys serve the two lists inside
        <div className="changes-body" onKeyDown={onKeyDown}>
          <FileList files={files} current={currentFile} seen={seen} onShow={showFile} />
          <VList
            ref={list}
            className="changes-diffs virtual-list"
            role="region"
            aria-label={t.changes.diffs}
            tabIndex={0}
            data={rows}
            itemSize={19}
            bufferSize={400}
            onScroll={onScroll}
            {...pointing}
          >
            {(row, at) => <div key={at}>{render(row)}</div>}
          </VList>
        </div>
      )}
      <UndoOutcome changes={changes} />
    </div>
  );
}

function Lines({ row, marks }: { row: Row & { type: "line" | "pair" }; marks: DiffMarks }) {
  const common = { file: row.file.path, marks };
  return (
    <div className={`changes-${row.type}`} data-undone={row.undone}>
      {row.type === "line" ? (
        <DiffLine line={row.line} side={sideOf(row.line)} bothSides {...common} />
      ) : (
        (["old", "new"] as const).map((side) => {
          const line = row.pair[side];
          return line ? (
            <DiffLine key={side} line={line} side={side} {...common} />
          ) : (
            <div key={side} className="changes-filler" />
          );
        })
      )}
    </div>
  );
}
