import type { ExtensionContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import type { State, Target } from "./protocol.ts";
import { Questions } from "./questions.ts";
import { Widgets } from "./widgets.ts";

const MAX_NOTICE_LENGTH = 20_000;
/** A longer text stays in the terminal's editor, since a part of it would be a different prompt. */
const MAX_EDITOR_TEXT_LENGTH = 1_000_000;
/** How many notices and editor texts are kept for the sidecar while it starts. */
const MAX_HELD = 10;

/** Where a hooked `ctx.ui` keeps its original methods. It is a registered symbol because each session loads us anew. */
const ORIGINAL = Symbol.for("pi-easel.original-ui");
type HookedUI = ExtensionUIContext & { [ORIGINAL]?: ExtensionUIContext };

/**
 * Relays what other extensions show in the terminal during one session.
 *
 * All extensions share one `ctx.ui` object, so replacing its methods shows us their calls. Pi does not document that.
 * If it stops being true, nothing is relayed, and the page falls back on `State.waiting` to name the terminal.
 */
export class TerminalUI {
  readonly questions: Questions;
  private readonly widgets = new Widgets();
  /** What was shown before the sidecar knew of the session. It is undefined from then on. */
  private held: (() => void)[] | undefined = [];

  constructor(
    private readonly link: Link,
    private readonly target: Target,
    onChange: () => void,
  ) {
    this.questions = new Questions(onChange);
  }

  /** Replaces the methods of the shared `ui`. If it is frozen, this does nothing. */
  hook(ui: HookedUI): void {
    const original = { ...ui };
    // Without its originals, Easel's own notices would be relayed, and one of them holds the secret.
    if (!Reflect.defineProperty(ui, ORIGINAL, { value: original })) return;
    const wrappers = { ...this.questions.wrap(original), ...this.widgets.wrap(original), ...this.wrapTexts(original) };
    for (const [name, wrapper] of Object.entries(wrappers)) {
      if (name in original) Reflect.set(ui, name, wrapper);
    }
  }

  state(): Pick<State, "questions" | "widgets" | "statuses"> {
    return { questions: this.questions.list(), ...this.widgets.snapshot() };
  }

  /** Sends what was held back. Call it once the session has been announced. */
  flush(): void {
    for (const send of this.held ?? []) send();
    this.held = undefined;
  }

  private wrapTexts(ui: ExtensionUIContext): Pick<ExtensionUIContext, "notify" | "setEditorText"> {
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

/** The same context, but nothing shown through its `ui` is relayed. All of Easel's own code uses such a context. */
export function withoutRelay<Context extends ExtensionContext>(ctx: Context): Context {
  return Object.create(ctx, { ui: { get: () => (ctx.ui as HookedUI)[ORIGINAL] ?? ctx.ui } });
}
