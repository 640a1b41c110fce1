import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { HighlightStyle, type LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { type Extension, StateEffect } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--text-muted)" },
  { tag: [tags.keyword, tags.tagName], color: "light-dark(#8a2bb5, #d6a5ff)" },
  { tag: [tags.string, tags.regexp, tags.inserted], color: "var(--success)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.typeName, tags.className], color: "var(--warning)" },
  { tag: [tags.function(tags.variableName), tags.propertyName, tags.attributeName, tags.link], color: "var(--accent)" },
  { tag: tags.deleted, color: "var(--danger)" },
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.55" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  "& .cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "color-mix(in srgb, var(--accent) 20%, transparent)",
  },
  "& .cm-gutters": { border: "none", background: "var(--bg-subtle)", color: "var(--text-muted)" },
  // Only iOS knows this property, and it zooms in on smaller text as it takes the focus.
  "@supports (-webkit-touch-callout: none)": { ".cm-scroller": { fontSize: "16px" } },
});

/** Code in the page's colours. The selection is drawn, so it stays in sight while the user types a message. */
export function codeAppearance(label: string): Extension {
  return [
    theme,
    syntaxHighlighting(colours),
    drawSelection(),
    highlightSpecialChars(),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** Ctrl+I goes to the composer, as it does everywhere on the page. */
export const editingKeys = [...defaultKeymap.filter(({ key }) => key !== "Mod-i"), indentWithTab];

/** Fetches the grammar. The text shows plain until it arrives, and stays so if it does not. */
export function highlight(view: EditorView, language: LanguageDescription | null): void {
  language?.load().then(
    (support) => view.dispatch({ effects: StateEffect.appendConfig.of(support) }),
    () => {},
  );
}

/** Shows other text by replacing only what differs, which keeps the selection and the scroll position. */
export function replaceText(view: EditorView, text: string, moveCursor = false): void {
  const [old, next] = [view.state.doc.toString(), view.state.toText(text).toString()];
  if (old === next) return;
  const shortest = Math.min(old.length, next.length);
  let [from, tail] = [0, 0];
  while (from < shortest && old[from] === next[from]) from++;
  while (from + tail < shortest && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: next.slice(from, next.length - tail) },
    selection: moveCursor ? { anchor: next.length - tail } : undefined,
    scrollIntoView: moveCursor,
  });
}
