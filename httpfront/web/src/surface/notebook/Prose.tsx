import { marked } from "marked";
import { createElement, use, useMemo } from "react";
import { Fallback } from "../../ui/Fallback";
import { lexSlotted, slots, type Token } from "../../ui/markdown/lex";
import { Markdown } from "../../ui/markdown/Markdown";
import type { SurfaceDocument } from "../contract";
import { Html } from "./Html";
import { useLinkedImages } from "./linked";
import { type Formula, splitMaths } from "./maths";
import { type Picture, pictureUrl } from "./outputs";
import { formulasId, Typesetting } from "./typesetting";

interface Props {
  text: string;
  cellKey: number;
  attachments?: Map<string, Picture>;
  /** Where images in files are looked for. */
  document?: SurfaceDocument;
}

/** Markdown as Jupyter has it: with attachments, MathJax and some HTML. */
export function Prose(props: Props) {
  return (
    <Fallback key={props.text} to={<pre className="notebook-log">{props.text}</pre>}>
      <Blocks {...props} />
    </Fallback>
  );
}

function Blocks({ text, cellKey, attachments, document }: Props) {
  const typesetter = use(Typesetting);
  const { text: slotted, formulas } = useMemo(() => splitMaths(text), [text]);
  let source = useLinkedImages(slotted, document);
  for (const [name, picture] of attachments ?? []) {
    for (const spelling of [name, encodeURI(name.toWellFormed())]) {
      source = source.replaceAll(`attachment:${spelling}`, () => pictureUrl(picture));
    }
  }
  const drawings = useMemo(
    () => typesetter?.render(formulasId(cellKey, formulas), formulas) ?? formulas.map(({ raw }) => new Text(raw)),
    [typesetter, cellKey, formulas],
  );
  return useMemo(
    () =>
      passages(source, formulas).map(({ html, raw }, key) =>
        html
          ? createElement(Html, { key, html: marked.parse(raw, { async: false }), slots: drawings })
          : createElement(Markdown, { key, text: raw, slots: drawings }),
      ),
    [source, formulas, drawings],
  );
}

/** Runs of blocks that go to one renderer: the shared one shows HTML as text, and the sanitiser highlights no code. */
function passages(source: string, formulas: Formula[]): { html: boolean; raw: string }[] {
  const runs: { html: boolean; raw: string }[] = [];
  const tokens = lexSlotted(source);
  // A reference link may be defined in another run.
  const definitions = tokens.flatMap(({ type, raw }) => (type === "def" ? `\n\n${raw}` : [])).join("");
  for (const token of tokens) {
    const last = runs.at(-1);
    const html = token.type === "space" ? last?.html === true : inside(token, "html").length > 0;
    // Only Markdown can tell indented code, in which what looked like a formula is none.
    const code = [...inside(token, "code"), ...inside(token, "codespan")].join();
    const raw = token.raw.replace(slots, (slot, at) => (code.includes(slot) && formulas[at]?.raw) || slot);
    if (last?.html === html) last.raw += raw;
    else runs.push({ html, raw });
  }
  return runs.map(({ html, raw }) => ({ html, raw: raw + definitions }));
}

/** The text of each token of a type, at any depth of a block. */
function inside(block: Token, type: Token["type"]): string[] {
  const found: string[] = [];
  void marked.walkTokens([block], (token) => {
    if (token.type === type) found.push(token.raw);
  });
  return found;
}
