import { ArrowDown, TriangleAlert } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { words } from "../i18n";
import { useAddress } from "../state/address";
import { useLastSent } from "../state/drafts";
import { useMirror } from "../state/mirror";
import { notify, report } from "../state/notices";
import { type ShownSession, useBusy } from "../state/shown";
import type { Messages } from "../state/transcript";
import { Fallback } from "../ui/Fallback";
import { IconButton } from "../ui/IconButton";
import { Pending } from "../ui/Pending";
import { useLoad } from "../ui/useLoad";
import { Activity } from "./Activity";
import { Aside } from "./Aside";
import { Mark } from "./Mark";
import { Prompt } from "./Prompt";
import { Reply } from "./Reply";
import { toRows } from "./rows";
import { useFollow } from "./useFollow";
import "./transcript.css";

const t = words({
  en: {
    label: "Conversation",
    earlier: "Load earlier turns",
    latest: "Jump to the latest",
    broken: "This cannot be shown.",
    gone: "What the link points to is not on this branch.",
  },
  zh: {
    label: "对话",
    earlier: "加载更早的对话",
    latest: "跳到最新",
    broken: "无法显示此内容。",
    gone: "链接指向的内容不在当前分支上。",
  },
  pt: {
    label: "Conversa",
    earlier: "Carregar turnos anteriores",
    latest: "Ir para o fim",
    broken: "Não foi possível mostrar isto.",
    gone: "O destino do link não está neste ramo.",
  },
});

/** The height of the space above the first row, in pixels. */
const headroom = 40;
/** Older messages load when the top is this near, in pixels. */
const lookahead = 400;

export function Transcript({ session, messages }: { session: ShownSession; messages: Messages }) {
  const { transcript } = session;
  const reverted = useMirror(session.info).value?.revert?.messageID;
  const rows = useMemo(
    () => toRows(reverted ? messages.list.filter(({ info }) => info.id < reverted) : messages.list),
    [messages.list, reverted],
  );
  const busy = useBusy();
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { following, follow } = useFollow(scroller, true);

  const sent = useLastSent(session.id);
  useEffect(() => {
    if (sent) follow(true);
  }, [sent, follow]);

  const linked = useAddress(({ message }) => message);
  const { value: reached, error } = useLoad(linked, (signal) =>
    transcript.reach(linked ?? "", signal).then(() => linked),
  );
  const found = reached !== undefined && messages.list.some(({ info }) => info.id === reached);
  const target = found ? rows.find(({ lastID }) => lastID >= reached) : undefined;

  const place = useEffectEvent((message?: string) => {
    if (message && !target) notify("warning", t.gone);
    follow(!target);
    if (target) list.current?.scrollToIndex(rows.indexOf(target), { align: "start", offset: -headroom });
    else list.current?.scrollToIndex(rows.length - 1, { align: "start" });
  });
  useLayoutEffect(() => place(reached), [reached]);

  // When older messages arrive, the list must hold its place from the end.
  const first = messages.list[0]?.info.id ?? "";
  const drawnFirst = useRef(first);
  useLayoutEffect(() => {
    drawnFirst.current = first;
  }, [first]);

  const loadOlder = () => transcript.loadOlder().catch(report);

  return (
    <div className="transcript-frame">
      <section ref={scroller} className="transcript" aria-label={t.label} tabIndex={0}>
        <div className="transcript-top" style={{ height: headroom }}>
          {messages.hasOlder && (
            <button type="button" className="plain" onClick={loadOlder}>
              {t.earlier}
            </button>
          )}
        </div>
        <div>
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={rows}
            startMargin={headroom}
            shift={first < drawnFirst.current}
            onScroll={(offset) => offset < lookahead && !following && loadOlder()}
          >
            {(row, at) => (
              <div key={row.key} className="column transcript-row" data-linked={row === target || undefined}>
                <Fallback
                  to={
                    <Mark icon={TriangleAlert} tone="warning">
                      {t.broken}
                    </Mark>
                  }
                >
                  {row.type === "prompt" && <Prompt message={row.message} />}
                  {row.type === "aside" && <Aside message={row.message} />}
                  {row.type === "reply" && (
                    <Reply
                      row={row}
                      live={busy && at === rows.length - 1}
                      linked={row === target ? reached : undefined}
                    />
                  )}
                </Fallback>
              </div>
            )}
          </Virtualizer>
        </div>
        <Activity last={messages.list.at(-1)?.info} />
      </section>
      {linked && !reached && <Pending error={error} />}
      {!following && (
        <IconButton icon={ArrowDown} label={t.latest} className="to-latest" onClick={() => follow(true)} />
      )}
    </div>
  );
}
