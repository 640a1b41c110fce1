import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  CornerDownLeft,
  Delete,
  type LucideIcon,
  Space,
} from "lucide-react";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { api } from "../../api/routes";
import type { Question, Session } from "../../api/wire";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { useBusy, useShown } from "../../state/shown";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { shortcutOf } from "../../ui/shortcuts";
import { TerminalLines } from "../../ui/TerminalLines";
import { editorID } from "../composer/focus";
import { RemoteScreen } from "./remote-screen";
import TerminalDialogBanner from "./TerminalDialogBanner";
import { encodeKey, encodePaste, keys } from "./terminal-keys";
import "./screen.css";

const keyRow: [name: keyof typeof t.screen.keys, sequence: string, icon?: LucideIcon][] = [
  ["escape", keys.Escape],
  ["tab", keys.Tab],
  ["left", keys.ArrowLeft, ArrowLeft],
  ["up", keys.ArrowUp, ArrowUp],
  ["down", keys.ArrowDown, ArrowDown],
  ["right", keys.ArrowRight, ArrowRight],
  ["space", " ", Space],
  ["backspace", keys.Backspace, Delete],
  ["enter", keys.Enter, CornerDownLeft],
];

/** A terminal is wider than the page. Its lines wrap, so that no command is approved half read, unless that would break a frame. */
const frame = /[│┃║]/;

/** An extension's terminal component, as a grid of text with a row of keys. */
export function ScreenCard({ question, session }: { question: Question; session: Session }) {
  const [screen] = useState(() => new RemoteScreen(question));
  const { value: lines, error } = useLiveQuery(screen.lines);
  const grid = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  useFollowedAtWidth(screen, grid);
  useKeyboardUnlessBusy(field);

  /** Only a text field takes accents and input methods. A finger's tap does not lead there, since that opens a keyboard. */
  const typeInField = () => getSelection()?.isCollapsed && field.current?.focus();

  function onKeyDown(event: KeyboardEvent) {
    const isCopy = shortcutOf(event) === "Ctrl+C" && !getSelection()?.isCollapsed;
    const sequence = isCopy || event.nativeEvent.isComposing ? undefined : encodeKey(event);
    if (sequence === undefined) return;
    event.preventDefault();
    // An Enter that is still held from the composer or the screen before answers nothing.
    if (!(event.repeat && sequence === keys.Enter)) screen.press(sequence);
  }

  function onPaste(event: ClipboardEvent) {
    event.preventDefault();
    screen.press(encodePaste(event.clipboardData.getData("text/plain")));
  }

  function sendTyped(input: HTMLInputElement) {
    screen.press(...input.value);
    input.value = "";
  }

  return (
    <section role="dialog" aria-label={t.screen.label} className="screen">
      {lines?.length === 0 && session.holder?.kind === "terminal" && (
        <TerminalDialogBanner directory={session.directory} />
      )}
      {!lines && <Pending error={error} />}
      <div
        ref={grid}
        role="application"
        aria-label={t.screen.hint}
        className="screen-grid"
        tabIndex={0}
        onKeyDown={(event) => {
          typeInField();
          onKeyDown(event);
        }}
        onPointerUp={({ pointerType }) => pointerType === "mouse" && typeInField()}
        onPaste={onPaste}
      >
        <TerminalLines lines={lines ?? []} wrap={!lines?.some((line) => frame.test(line))} />
      </div>
      <div className="screen-keys">
        {keyRow.map(([name, sequence, Icon]) => (
          <button
            key={name}
            type="button"
            className="button"
            aria-label={t.screen.keys[name]}
            onMouseDown={(event) => event.preventDefault()} // the keyboard stays where it is
            // The second click of a double click would answer the next screen, unread.
            onClick={({ detail }) => (detail < 2 || name !== "enter") && screen.press(sequence)}
          >
            {Icon ? <Icon size={14} /> : t.screen.keys[name]}
          </button>
        ))}
        <input
          ref={field}
          className="field"
          aria-label={t.screen.type}
          placeholder={t.screen.type}
          autoCapitalize="off"
          autoComplete="off"
          autoCorrect="off"
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          onInput={(event) => event.nativeEvent.isComposing || sendTyped(event.currentTarget)}
          onCompositionEnd={(event) => sendTyped(event.currentTarget)}
        />
        <button type="button" className="plain setting" onClick={() => api.dismiss(question.id).catch(report)}>
          {t.common.close}
        </button>
      </div>
    </section>
  );
}

/** Keeps a screen's lines current, and asks for them at the width that the grid has. */
function useFollowedAtWidth(screen: RemoteScreen, grid: RefObject<HTMLElement | null>): void {
  const shown = useShown();
  useEffect(() => {
    const element = grid.current;
    const ruler = new OffscreenCanvas(1, 1).getContext("2d");
    if (!element || !ruler) return;
    const { fontSize, fontFamily } = getComputedStyle(element);
    ruler.font = `${fontSize} ${fontFamily}`;
    const observer = new ResizeObserver(() =>
      screen.resize(Math.floor(element.clientWidth / ruler.measureText("0").width) - 1),
    );
    observer.observe(element);
    shown?.followers.add(screen.lines);
    return () => {
      observer.disconnect();
      shown?.followers.delete(screen.lines);
    };
  }, [screen, shown, grid]);
}

/**
 * A screen that a command has opened takes the keyboard from an empty composer, and gives it back. One that opens during
 * a run does not, since a key meant for the composer could approve a command.
 */
function useKeyboardUnlessBusy(field: RefObject<HTMLElement | null>): void {
  const busy = useBusy();
  const isBusy = useEffectEvent(() => busy);
  useLayoutEffect(() => {
    const [element, composer] = [field.current, document.getElementById(editorID)];
    const isIdle = composer instanceof HTMLTextAreaElement && composer === document.activeElement && !composer.value;
    if (isIdle && !isBusy()) element?.focus();
    return () => {
      if (element?.closest(".screen")?.contains(document.activeElement)) composer?.focus();
    };
  }, [field]);
}
