import { randomUUID } from "node:crypto";
import {
  ExtensionEditorComponent,
  type ExtensionUIContext,
  type ExtensionUIDialogOptions,
} from "@earendil-works/pi-coding-agent";
import type { AnswerParams, Question } from "../protocol.ts";
import type { OwnDialogOptions } from "../words.ts";

/** A longer question stays in the terminal. It is never cut short, because the user would approve what they cannot see. */
const MAX_QUESTION_LENGTH = 1_000_000;

type Answer = Pick<AnswerParams, "value" | "confirmed">;

/** Other extensions' open dialogs, which the terminal and the page race to answer. */
export class Questions {
  private readonly open = new Map<string, { question: Question; settle(answer: Answer): void }>();

  constructor(private readonly onChange: () => void) {}

  /** Returns dialog methods that do what those of `ui` do, and also take an answer from the page. */
  wrap(
    ui: ExtensionUIContext,
    externalEditor: () => string | undefined,
  ): Pick<ExtensionUIContext, "confirm" | "select" | "input" | "editor"> {
    return {
      confirm: (title, message, opts?: OwnDialogOptions) =>
        this.ask(
          { ...opts?.wording, kind: "confirm", title, message },
          opts,
          (closable) => ui.confirm(title, message, closable),
          ({ confirmed }) => confirmed ?? false,
        ),
      select: (title, options, opts) =>
        this.ask(
          { kind: "select", title, options },
          opts,
          (closable) => ui.select(title, options, closable),
          ({ value }) => value,
        ),
      input: (title, placeholder, opts) =>
        this.ask(
          { kind: "input", title, placeholder },
          opts,
          (closable) => ui.input(title, placeholder, closable),
          ({ value }) => value,
        ),
      editor: (title, prefill) =>
        this.ask(
          { kind: "editor", title, prefill },
          undefined,
          (closable) => showEditor(ui, title, prefill, externalEditor(), closable?.signal),
          ({ value }) => value,
        ),
    };
  }

  /** Lists a question until it is removed. `settle` gets the page's answer. */
  add(question: Question, settle: (answer: Answer) => void): void {
    this.open.set(question.id, { question, settle });
    this.onChange();
  }

  remove(id: string): void {
    this.open.delete(id);
    this.onChange();
  }

  /** The open questions, oldest first. */
  list(): Question[] {
    return [...this.open.values()].map(({ question }) => question);
  }

  /** Answers a question and closes its dialog in the terminal. Returns false if it had closed already. */
  answer(id: string, answer: Answer): boolean {
    const entry = this.open.get(id);
    if (!entry) return false;
    const { options } = entry.question;
    if (options && answer.value !== undefined && !options.includes(answer.value)) {
      throw new Error(`${JSON.stringify(answer.value)} is not one of the question's options.`);
    }
    this.open.delete(id);
    entry.settle(answer);
    return true;
  }

  /** Closes every question as Escape would. */
  dismissAll(): void {
    for (const { id } of this.list()) this.answer(id, {});
  }

  private async ask<T>(
    asked: Omit<Question, "id">,
    opts: ExtensionUIDialogOptions | undefined,
    showInTerminal: (opts: ExtensionUIDialogOptions | undefined) => Promise<T>,
    resultOf: (answer: Answer) => T,
  ): Promise<T> {
    if (opts?.signal?.aborted || !isReportable(asked)) return showInTerminal(opts);

    const id = randomUUID();
    const fromPage = Promise.withResolvers<T>();
    const dialog = new AbortController();
    const closeDialog = (): void => dialog.abort();
    opts?.signal?.addEventListener("abort", closeDialog);
    try {
      const fromTerminal = showInTerminal({ ...opts, signal: dialog.signal });
      this.add({ ...structuredClone(asked), id }, (answer) => fromPage.resolve(resultOf(answer)));
      return await Promise.race([fromTerminal, fromPage.promise]);
    } finally {
      opts?.signal?.removeEventListener("abort", closeDialog);
      closeDialog();
      this.remove(id);
    }
  }
}

/** Shows the component that Pi's own `ui.editor` does, which takes no signal to close it. */
function showEditor(
  ui: ExtensionUIContext,
  title: string,
  prefill: string | undefined,
  externalEditor: string | undefined,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  return ui.custom(
    (tui, _theme, keybindings, done) => {
      const cancel = (): void => done(undefined);
      signal?.addEventListener("abort", cancel);
      return new ExtensionEditorComponent(tui, keybindings, title, prefill, done, cancel, undefined, externalEditor);
    },
    { blocked: { kind: "question", message: title } },
  );
}

/** An extension in plain JavaScript can pass anything, and one wrong type would make the sidecar drop the whole state. */
export function isReportable({ title, message, placeholder, prefill, options = [] }: Omit<Question, "id">): boolean {
  if (!Array.isArray(options)) return false;
  const texts = [title, message ?? "", placeholder ?? "", prefill ?? "", ...options];
  return texts.every((text) => typeof text === "string") && texts.join("").length <= MAX_QUESTION_LENGTH;
}
