import { useEffect, useEffectEvent, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { VList, type VListHandle } from "virtua";
import { usePhone } from "../../ui/device";
import { DiffLine, type DiffMarks, marksOf } from "../../ui/diff/DiffLine";
import { sideOf } from "../../ui/diff/patch";
import { type Span, spansBetween, usePointing } from "../../ui/diff/pointing";
import { ChangeWarnings } from "../../ui/diff/UndoPreview";
import { t } from "../../ui/i18n";
import type { SurfaceBridge } from "../contract";
import { Aside } from "./Aside";
import { Comparing, SectionRow } from "./ComparisonRows";
import type { Changes } from "./changes";
import { FileList } from "./FileList";
import { DeferredLines, FileHeader, FileSummary, GapRow, HunkHeader } from "./FileRows";
import type { FileDiff } from "./file";
import { useKeys } from "./keys";
import { seenKey, setSeen, usePreferences } from "./preferences";
import { lineOn, type Row, rowsOf } from "./rows";
import { selectionOfSpans } from "./selection";
import { Toolbar } from "./Toolbar";
import { UndoOutcome } from "./undo";

const undoneFact = "The user has undone this hunk, so the file has its old lines again. The comment says why.";

export function ChangesView({ changes, path, bridge }: { changes: Changes; path: string; bridge: SurfaceBridge }) {
  const { open } = bridge;
  const { comparisons } = changes;
  const compared = useSyncExternalStore(comparisons.subscribe, comparisons.get);
  const { review, files, selected, notes, reveal } = useSyncExternalStore(changes.subscribe, changes.get);
  const preferences = usePreferences();
  const list = useRef<VListHandle>(null);
  const [current, setCurrent] = useState<string>();
  const isPhone = usePhone();
  /** A phone shows the list of files only on request. */
  const [listsFiles, setListsFiles] = useState(false);

  const { session } = changes.routes.address;
  const seen = useMemo(() => {
    const keys = new Set(preferences.seen);
    return new Set(files.filter(({ info }) => keys.has(seenKey(session, info))));
  }, [files, preferences.seen, session]);
  const rows = useMemo(
    () =>
      files.flatMap((file): Row[] => [
        { type: "header", file },
        ...(seen.has(file) ? [] : rowsOf(file, preferences.split, comparisons)),
      ]),
    [files, seen, preferences.split, comparisons, compared],
  );
  const marks = useMemo(() => ({ ...marksOf([], notes), selected }), [selected, notes]);

  const showFile = (file: FileDiff) => {
    list.current?.scrollToIndex(rows.findIndex((row) => row.file === file));
    setCurrent(file.path);
    setListsFiles(false);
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

  const scrollTo = useEffectEvent((target: NonNullable<typeof reveal>) => {
    const { file } = "span" in target ? target.span : target.differences;
    const diff = changes.fileAt(file);
    if (diff && seen.has(diff)) markSeen(diff, false);
    const shows = (row: Row) =>
      "span" in target
        ? (lineOn(row, target.span.side)?.[target.span.side] ?? 0) >= target.span.first
        : row.type === "section" && row.section.differences.includes(target.differences.ids[0] ?? "");
    const line = rows.findIndex((row) => row.file === diff && shows(row));
    list.current?.scrollToIndex(line < 0 ? rows.findIndex((row) => row.file === diff) : line, { align: "center" });
    setCurrent(file);
  });
  useEffect(() => reveal && scrollTo(reveal), [reveal]);

  function noteUndone(spans: Span[]) {
    const selection = selectionOfSpans(changes, path, spans);
    if (selection) bridge.addNote("changes", { ...selection, facts: [...(selection.facts ?? []), undoneFact] });
    changes.dismissOutcome();
  }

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
      case "comparing":
        return <Comparing changes={changes} file={row.file} />;
      case "deferred":
        return <DeferredLines changes={changes} file={row.file} />;
      case "section":
        return <SectionRow changes={changes} file={row.file} section={row.section} />;
      case "gap":
        return <GapRow changes={changes} file={row.file} index={row.index} />;
      case "hunk":
        return <HunkHeader changes={changes} file={row.file} index={row.index} />;
      default:
        return <Lines row={row} marks={marks} />;
    }
  }

  const look = () => changes.look();
  return (
    <div className="editing-surface changes" onPointerDownCapture={look} onKeyDownCapture={look} onWheelCapture={look}>
      <Toolbar changes={changes} seen={[...seen].map((file) => file.path)} {...{ open, listsFiles, setListsFiles }} />
      <ChangeWarnings of={review} />
      <Aside review={review} />
      {files.length === 0 ? (
        <p className="stand-in">{changes.canUndo ? t.changes.empty : t.changes.allCommitted}</p>
      ) : (
        // biome-ignore lint/a11y/noStaticElementInteractions: the keys serve the two lists inside
        <div className="changes-body" onKeyDown={onKeyDown}>
          {(listsFiles || !isPhone) && <FileList files={files} current={currentFile} seen={seen} onShow={showFile} />}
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
      <UndoOutcome changes={changes} addNote={noteUndone} />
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
