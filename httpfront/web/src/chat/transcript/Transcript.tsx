import { ArrowDown, TriangleAlert } from "lucide-react";
import { lazy, Suspense, useCallback, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { useStore } from "zustand";
import { useAddress } from "../../state/address";
import { useLastSent } from "../../state/drafts";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { type ShownSession, useBusy, useDrawn } from "../../state/shown";
import type { Messages } from "../../state/transcript";
import { Fallback } from "../../ui/Fallback";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { useLoad } from "../../ui/useLoad";
import { TurnReceipts } from "../../workbench";
import { Activity } from "./Activity";
import { Aside } from "./Aside";
import { Rendered } from "./extension-views";
import { unfold } from "./Fold";
import { Mark } from "./Mark";
import { Prompt } from "./Prompt";
import { Reply } from "./Reply";
import { foldsOver, rowsOf, toRows, turnsByRow } from "./rows";
import { TurnChanges } from "./TurnChanges";
import { useFollow } from "./useFollow";
import { useRowSizes } from "./useRowSizes";
import "./transcript.css";

const MissingTarget = lazy(() => import("./MissingTarget"));

/** The height of the space above the first row, in pixels. */
const topPadding = 40;
/** Further messages load when an end is this near, in pixels. */
const loadDistance = 400;

type Turn = { messageID: string; lastMessageID?: string };

const hasEnded = ({ messageID, lastMessageID = messageID }: Turn, { list }: Messages) =>
  lastMessageID <= (list.at(-1)?.info.id ?? "");

/**
 * Scrolls to the row that a link leads to, and on until a match in it is no lower than the middle. The list's own
 * scrollToIndex would not let go for as long as a reply keeps growing.
 */
function scrollToLinked(scroller: HTMLElement | null, match?: Range): void {
  const row = match?.startContainer.parentElement?.closest("[data-linked]") ?? scroller?.querySelector("[data-linked]");
  if (!scroller || !row) return;
  const topOf = (box: Element | Range) => box.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  scroller.scrollTop += Math.max(topOf(row) - topPadding, topOf(match ?? row) - scroller.clientHeight / 2);
}

export function Transcript({ session, messages: newest }: { session: ShownSession; messages: Messages }) {
  const { transcript } = session;
  const excerpt = useStore(transcript.excerpt);
  const messages = excerpt ?? newest;
  const reverted = useLiveQuery(session.info).value?.revert?.messageID;
  const entries = useDrawn((drawn) => drawn.entries);
  const rows = useMemo(
    () => toRows(reverted ? messages.list.filter(({ info }) => info.id < reverted) : messages.list, entries),
    [messages.list, reverted, entries],
  );
  const turns = useLiveQuery(session.turns).value;
  const notes = useLiveQuery(session.notes).value;
  const [turnsAt, notesAt] = useMemo(() => {
    const isShown = (turn: Turn) => !excerpt || hasEnded(turn, excerpt);
    const answered = (notes ?? []).filter((note) => note.ended && isShown(note));
    return [turnsByRow(rows, (turns ?? []).filter(isShown)), turnsByRow(rows, answered)];
  }, [rows, turns, notes, excerpt]);
  const last = rows.findLastIndex(({ type }) => type !== "entry");
  const busy = useBusy() && !excerpt;
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const rowSizes = useRowSizes(session, list, rows[0]?.key);
  const { following, follow, hold } = useFollow(scroller, true, !excerpt);
  const toLatest = useCallback(() => {
    transcript.leaveExcerpt();
    follow(true);
  }, [transcript, follow]);

  const sent = useLastSent(session.id);
  useEffect(() => {
    if (sent) toLatest();
  }, [sent, toLatest]);

  const link = useAddress();
  const { value: reached, error } = useLoad(link.message && `${link.visit}`, (signal) =>
    transcript.reach(link.message ?? "", signal).then(() => link.message),
  );
  const found = reached !== undefined && messages.list.some(({ info }) => info.id === reached);
  const targets = found ? rowsOf(rows, reached) : [];
  const target = targets.length > 0 ? reached : undefined;

  const place = useEffectEvent((message?: string) => {
    if (link.message && !reached) return;
    if (!message) return toLatest();
    unfold(rows.flatMap((row, at) => (targets.includes(at) ? foldsOver(row, message) : [])));
    hold(() => scrollToLinked(scroller.current));
  });
  useLayoutEffect(() => place(target), [target]);

  const marking = useLoad(link.find ? "highlight" : undefined, () => import("./highlight")).value;
  useEffect(() => {
    const element = scroller.current;
    if (!element || !target || !link.find || !marking) return;
    return marking.highlight(element, "[data-linked]", link.find, (match) => {
      marking.scrollWithin(element, match);
      hold(() => scrollToLinked(element, marking.firstMatch()));
    });
  }, [target, link.find, marking, hold]);

  // When older messages arrive, the list must hold its place from the end.
  const first = messages.list[0]?.info.id ?? "";
  const drawnFirst = useRef(first);
  useLayoutEffect(() => {
    drawnFirst.current = first;
  }, [first]);

  const loadOlder = () => transcript.loadOlder().catch(report);
  function loadNear(offset: number) {
    const { scrollSize = 0, viewportSize = 0 } = list.current ?? {};
    if (excerpt && scrollSize - viewportSize - offset < loadDistance) transcript.loadNewer().catch(report);
    else if (offset < loadDistance && !following) void loadOlder();
  }

  return (
    <div className="transcript-frame">
      <section
        ref={scroller}
        className="transcript"
        aria-label={t.common.conversation}
        tabIndex={0}
        onKeyDown={({ key, target }) => key === "End" && target === scroller.current && toLatest()}
      >
        <div className="transcript-top" style={{ height: topPadding }}>
          {messages.hasOlder && (
            <button type="button" className="plain" onClick={loadOlder}>
              {t.transcript.earlier}
            </button>
          )}
        </div>
        <div className="virtual-list">
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={rows}
            cache={rowSizes}
            // Until the rows above it are measured, the last row may seem to be out of view.
            keepMounted={following && rows.length > 0 ? [...targets, rows.length - 1] : targets}
            startMargin={topPadding}
            shift={first < drawnFirst.current}
            onScroll={loadNear}
          >
            {(row, at) => (
              <div key={row.key} className="column transcript-row" data-linked={targets.includes(at) || undefined}>
                <Fallback
                  to={
                    <Mark icon={TriangleAlert} tone="warning">
                      {t.transcript.broken}
                    </Mark>
                  }
                >
                  {row.type === "prompt" && <Prompt message={row.message} />}
                  {row.type === "aside" && <Aside message={row.message} />}
                  {row.type === "entry" && (
                    <Suspense>
                      <Rendered id={row.key} rendering={row.rendering} />
                    </Suspense>
                  )}
                  {row.type === "reply" && (
                    <Reply row={row} live={busy && at === last} isLast={!excerpt && at === last} />
                  )}
                  {[...Map.groupBy(notesAt.get(at) ?? [], ({ messageID }) => messageID)].map(([id, ofMessage]) => (
                    <Suspense key={id}>
                      <TurnReceipts session={session.id} notes={ofMessage} />
                    </Suspense>
                  ))}
                  {turnsAt.get(at)?.map((turn) => (
                    <TurnChanges key={turn.messageID} session={session.id} turn={turn} />
                  ))}
                </Fallback>
              </div>
            )}
          </Virtualizer>
        </div>
        {excerpt ? (
          <div className="transcript-top">
            <button type="button" className="plain" onClick={() => transcript.loadNewer().catch(report)}>
              {t.transcript.later}
            </button>
          </div>
        ) : (
          <Activity last={messages.list.at(-1)?.info} />
        )}
      </section>
      {link.message && !reached && <Pending error={error} />}
      {reached && targets.length === 0 && (
        <Suspense>
          <MissingTarget session={session} link={link} reverted={found} />
        </Suspense>
      )}
      {!following && (
        <IconButton icon={ArrowDown} label={t.transcript.latest} className="to-latest" onClick={toLatest} />
      )}
    </div>
  );
}
