import { createElement, memo, useState } from "react";
import { Ansi } from "../../ansi/Ansi";
import { excerpt } from "../../editing/excerpt";
import type { Cell } from "./cell";
import { Html } from "./Html";
import { type Bundle, type Output, outputsOf, pictureOf, pictureUrl } from "./outputs";
import { Prose } from "./Prose";
import { t } from "./words";

/** Characters of a log that show before the user asks for all. */
const foldAt = 20_000;

export const OutputList = memo(
  ({ cell }: { cell: Cell }) => outputsOf(cell).map((output, key) => createElement(OutputView, { key, output })),
  (before, after) => before.cell.stored === after.cell.stored,
);

function OutputView({ output }: { output: Output }) {
  return output.kind === "result" ? <Result data={output.data} /> : <Log kind={output.kind} text={output.text} />;
}

function Result({ data }: { data: Bundle }) {
  const picture = pictureOf(data);
  const { "text/html": html, "text/markdown": markdown, "text/latex": latex, "text/plain": plain } = data;
  // An image element runs no script and loads nothing, even for SVG.
  if (picture) return <img className="notebook-picture" src={pictureUrl(picture)} alt={plain ?? t.image} />;
  const [prose, text] = [markdown ?? latex, data["application/json"] ?? plain];
  let simple = <p className="notebook-note">{t.unshown(Object.keys(data).join(", "))}</p>;
  if (prose) simple = <Prose text={prose} />;
  else if (text !== undefined) simple = <Log kind="result" text={text} />;
  return html ? <Html html={html} fallback={simple} /> : simple;
}

function Log({ kind, text }: { kind: Output["kind"]; text: string }) {
  const [whole, setWhole] = useState(false);
  const folded = !whole && text.length > foldAt;
  return (
    <>
      <pre className="notebook-log" data-kind={kind}>
        <Ansi text={folded ? excerpt(text, foldAt / 4) : text} />
      </pre>
      {folded && (
        <button type="button" className="button" onClick={() => setWhole(true)}>
          {t.showAll(text.length)}
        </button>
      )}
    </>
  );
}
