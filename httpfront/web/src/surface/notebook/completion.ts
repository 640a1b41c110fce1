import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import type { Kernel } from "./kernel";

const theme = EditorView.theme({
  "& .cm-tooltip.cm-tooltip-autocomplete": {
    border: "1px solid var(--border)",
    borderRadius: "var(--radius)",
    background: "var(--bg)",
    color: "var(--text)",
    overflow: "hidden",
    "& > ul": { fontFamily: "var(--font-mono)" },
    "& > ul > li[aria-selected]": { background: "var(--accent-subtle)", color: "var(--text)" },
  },
});

/** Tab after a word asks the kernel, as in Jupyter. Elsewhere, and without a kernel, it still indents. */
export function kernelCompletion(kernel: Kernel): Extension {
  function complete(view: EditorView): boolean {
    const { doc, selection } = view.state;
    const { head, empty } = selection.main;
    const followsText = doc.sliceString(doc.lineAt(head).from, head).trim() !== "";
    return acceptCompletion(view) || (empty && followsText && kernel.get().status !== "off" && startCompletion(view));
  }

  async function source(context: CompletionContext): Promise<CompletionResult | null> {
    const { state, pos, view } = context;
    const code = state.doc.toString();
    const { matches, cursor_start, cursor_end } = await kernel.routes.complete(code, [...code.slice(0, pos)].length);
    const offsetOf = (codePoints: number) => [...code].slice(0, codePoints).join("").length;
    const [from, to] = [offsetOf(cursor_start), offsetOf(cursor_end)];
    const [only, ...others] = new Set(matches);
    if (only === undefined) return null;
    if (others.length > 0)
      return { from, to, options: [only, ...others].map((label) => ({ label })), validFor: /^\.?\w*$/ };
    if (view?.state.doc === state.doc) view.dispatch(insertCompletionText(view.state, only, from, to));
    return null;
  }

  return [
    autocompletion({ override: [source], activateOnTyping: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: complete }]),
    // The list of cells clips what is inside it.
    tooltips({ parent: document.body }),
    theme,
  ];
}
