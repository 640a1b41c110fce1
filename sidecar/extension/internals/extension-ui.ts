import { setImmediate as nextTurn } from "node:timers/promises";
import type { ExtensionContext, ExtensionRunner, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Link } from "../link.ts";
import type { Methods, State, Target } from "../protocol.ts";
import { Questions } from "./questions.ts";
import { Screens } from "./screens.ts";
import { Widgets } from "./widgets.ts";

const MAX_NOTICE_LENGTH = 20_000;
/** A longer text stays in the terminal's editor, since a part of it would be a different prompt. */
const MAX_EDITOR_TEXT_LENGTH = 1_000_000;
/** How many notices and editor texts are kept for the sidecar while it starts. */
const MAX_HELD = 10;

/** Where a hooked `ctx.ui` keeps its original methods. It is a registered symbol because each session loads us anew. */
const ORIGINAL = Symbol.for("pi-easel.original-ui");
type HookedUI = ExtensionUIContext & { [ORIGINAL]?: ExtensionUIContext };

export type UIMethods = Pick<Methods, "ui/answer" | "ui/keys" | "ui/draw">;

/**
 * Relays what other extensions show during one session.
 *
 * All extensions share one `ctx.ui` object, so replacing its methods shows us their calls. If that stops being true,
 * nothing is relayed, and the page falls back on `State.waiting` to name the terminal.
 */
export class ExtensionUI {
  readonly questions: Questions;
  /** Draws the components of a worker. A terminal draws its own. */
  draw: (columns?: number) => void = () => {};
  private readonly widgets = new Widgets();
  private readonly screens: Screens;
  /** What was shown before the sidecar knew of the session. It is undefined from then on. */
  private held: (() => void)[] | undefined = [];

  readonly methods: UIMethods = {
    "ui/answer": ({ id, value, confirmed }) => this.questions.answer(id, { value, confirmed }),
    "ui/keys": async ({ id, keys }) => {
      const taken = this.screens.press(id, keys);
      if (!taken) await nextTurn(); // if a key has closed the screen, the sidecar hears of that first
      return taken;
    },
    "ui/draw": ({ columns }) => this.draw(columns),
  };

  constructor(
    private readonly link: Link,
    private readonly target: Target,
    onChange: () => void,
  ) {
    this.questions = new Questions(onChange);
    this.screens = new Screens(this.questions, this.widgets, (id, lines) =>
      link.notify("ui/screen", { ...target, id, lines }),
    );
  }

  /** Replaces the methods of a terminal's shared `ui`. If it is frozen, this does nothing. */
  hookTerminal(ui: HookedUI, runner: ExtensionRunner | undefined, externalEditor: () => string | undefined): void {
    const original = { ...ui };
    // Without its originals, Easel's own notices would be relayed, and one of them holds the secret.
    if (!Reflect.defineProperty(ui, ORIGINAL, { value: original })) return;
    const wrappers = {
      ...this.questions.wrap(original, externalEditor),
      ...this.wrapComponents(original),
      ...this.wrapTexts(original),
    };
    for (const [name, wrapper] of Object.entries(wrappers)) {
      if (name in original) Reflect.set(ui, name, wrapper);
    }
    if (runner?.getShortcuts) shareWithShortcuts(runner, ui);
  }

  /** Returns methods that do what those of `ui` do, and relay the screens, widgets and statuses that they show. */
  wrapComponents(ui: ExtensionUIContext): Pick<ExtensionUIContext, "custom" | "setWidget" | "setStatus" | "setFooter"> {
    return { ...this.widgets.wrap(ui), ...this.screens.wrap(ui) };
  }

  /** Whether a page shows the session. */
  isWatched(): Promise<boolean> {
    return this.link.request("surface/isLive", this.target).catch(() => false);
  }

  state(): Pick<State, "questions" | "widgets" | "statuses"> {
    return { questions: this.questions.list(), ...this.widgets.snapshot() };
  }

  /** Sends the screens, and what was held back. Call it once the session has been announced. */
  announce(): void {
    this.screens.announce();
    for (const send of this.held ?? []) send();
    this.held = undefined;
  }

  /** Returns methods that do what those of `ui` do, and relay their texts. */
  wrapTexts(ui: ExtensionUIContext): Pick<ExtensionUIContext, "notify" | "setEditorText"> {
    const { link, target } = this;
    return {
      notify: (message, type) => {
        ui.notify(message, type);
        const level = type === "warning" || type === "error" ? type : "info";
        const text = String(message).slice(0, MAX_NOTICE_LENGTH);
        this.sendOrHold(() => link.notify("ui/notify", { ...target, level, message: text }));
      },
      setEditorText: (text) => {
        ui.setEditorText(text);
        if (typeof text !== "string" || text.length > MAX_EDITOR_TEXT_LENGTH) return;
        this.sendOrHold(() => link.notify("ui/editor-text", { ...target, text }));
      },
    };
  }

  private sendOrHold(send: () => void): void {
    if (this.held) this.held = [...this.held, send].slice(-MAX_HELD);
    else send();
  }
}

/** Pi gives each shortcut's handler a `ui` of its own, which we have not hooked. This gives it the shared one. */
function shareWithShortcuts(runner: ExtensionRunner, ui: ExtensionUIContext): void {
  const getShortcuts = runner.getShortcuts.bind(runner);
  runner.getShortcuts = (keybindings) =>
    new Map(
      [...getShortcuts(keybindings)].map(([key, shortcut]) => [
        key,
        { ...shortcut, handler: (ctx) => shortcut.handler({ ...ctx, ui }) },
      ]),
    );
}

/** The same context, but nothing shown through its `ui` is relayed. All of Easel's own code uses such a context. */
export function withoutRelay<Context extends ExtensionContext>(ctx: Context): Context {
  return Object.create(ctx, { ui: { get: () => (ctx.ui as HookedUI)[ORIGINAL] ?? ctx.ui } });
}
