import { createElement, memo, useState } from "react";
import { Ansi } from "../../ui/Ansi";
import { t } from "../../ui/i18n";
import { excerpt } from "../kit/excerpt";
import type { Cell } from "./cell";
import { Html } from "./Html";
import { type Bundle, type Output, outputsOf, pictureOf, pictureUrl, proseOf } from "./outputs";
import { Prose } from "./Prose";

/** Characters of a log that show before the user asks for all. */
const foldAt = 20_000;

/** Outputs that show at each end before the user asks for all. */
const outputsAtEnd = 50;

export const OutputList = memo(
  function OutputList({ cell }: { cell: Cell }) {
    const [whole, setWhole] = useState(false);
    const views = outputsOf(cell).map((output, key) =>
      output.kind === "result"
        ? createElement(Result, { key, data: output.data, cellKey: cell.key })
        : createElement(Log, { key, kind: output.kind, text: output.text }),
    );
    if (whole || views.length <= 2 * outputsAtEnd) return views;
    return [
      ...views.slice(0, outputsAtEnd),
      <button key="all" type="button" className="button" onClick={() => setWhole(true)}>
        {t.notebook.showAllOutputs(views.length)}
      </button>,
      ...views.slice(-outputsAtEnd),
    ];
  },
  ({ cell: before }, { cell: after }) => before.stored === after.stored && before.result === after.result,
);

function Result({ data, cellKey }: { data: Bundle; cellKey: number }) {
  const picture = pictureOf(data);
  const { "text/html": html, "text/plain": plain } = data;
  // An image element runs no script and loads nothing, even for SVG.
  if (picture) return <img className="notebook-picture" src={pictureUrl(picture)} alt={plain ?? t.notebook.image} />;
  const [prose, text] = [proseOf(data), data["application/json"] ?? plain];
  let simple = <p className="notebook-hint">{t.notebook.unshown(Object.keys(data).join(", "))}</p>;
  if (prose) simple = <Prose text={prose} cellKey={cellKey} />;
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
          {t.notebook.showAll(text.length)}
        </button>
      )}
    </>
  );
}
