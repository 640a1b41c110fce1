import { marked } from "marked";
import { createElement, useMemo } from "react";
import { lex, type Token } from "../../markdown/lex";
import { Markdown } from "../../markdown/Markdown";
import type { SurfaceDocument } from "../../surface/contract";
import { Fallback } from "../../ui/Fallback";
import { Html } from "./Html";
import { useLinkedImages } from "./linked";
import { type Picture, pictureUrl } from "./outputs";

interface Props {
  text: string;
  attachments?: Map<string, Picture>;
  /** Where images in files are looked for. */
  document?: SurfaceDocument;
}

/** Markdown as Jupyter has it: with attachments, bare LaTeX environments and some HTML. */
export function Prose(props: Props) {
  return (
    <Fallback key={props.text} to={<pre className="notebook-log">{props.text}</pre>}>
      <Blocks {...props} />
    </Fallback>
  );
}

function Blocks({ text, attachments, document }: Props) {
  let source = useLinkedImages(text, document);
  for (const [name, picture] of attachments ?? []) {
    for (const spelling of [name, encodeURI(name.toWellFormed())]) {
      source = source.replaceAll(`attachment:${spelling}`, () => pictureUrl(picture));
    }
  }
  return useMemo(
    () =>
      passages(source).map(({ html, raw }, key) =>
        html
          ? createElement(Html, { key, html: marked.parse(raw, { async: false }) })
          : createElement(Markdown, { key, text: raw }),
      ),
    [source],
  );
}

/** Runs of blocks that go to one renderer: the shared one shows HTML as text, and the sanitiser knows no maths. */
function passages(source: string): { html: boolean; raw: string }[] {
  const runs: { html: boolean; raw: string }[] = [];
  const tokens = lex(source);
  // A reference link may be defined in another run.
  const definitions = tokens.flatMap(({ type, raw }) => (type === "def" ? `\n\n${raw}` : [])).join("");
  for (const token of tokens) {
    const last = runs.at(-1);
    const html = token.type === "space" ? last?.html === true : contains(token, "html") && !contains(token, "math");
    const raw = html || contains(token, "code") ? token.raw : withStrictMaths(token.raw);
    if (last?.html === html) last.raw += raw;
    else runs.push({ html, raw });
  }
  return runs.map(({ html, raw }) => ({ html, raw: raw + definitions }));
}

/** Jupyter also takes a bare `\begin{align}`, and `$ x^2 $` with spaces, for maths. */
function withStrictMaths(block: string): string {
  if (/^\\begin\{[^$]*\\end\{[a-zA-Z*]+\}\s*$/.test(block)) return `$$${block.trim()}$$\n`;
  return block.replace(/`[^`]*`|\\\$|\$\$[^$]*\$\$|\$([^$\n]+)\$/g, (match, tex?: string) =>
    tex && /^ .* $|[\\^_=]/.test(tex) ? `$${tex.trim()}$` : match,
  );
}

function contains(block: Token, type: Token["type"]): boolean {
  let found = false;
  marked.walkTokens([block], (token) => {
    found ||= token.type === type;
  });
  return found;
}
