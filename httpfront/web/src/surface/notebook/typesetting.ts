import { createContext, useEffect, useMemo, useState } from "react";
import { cached } from "../kit/cached";
import type { Cell } from "./cell";
import type { Typesetter } from "./mathjax";
import { type Formula, splitMaths } from "./maths";
import { outputsOf, proseOf } from "./outputs";

/** Undefined until MathJax has loaded, which it does only for a notebook that has maths. */
export const Typesetting = createContext<Typesetter | undefined>(undefined);

/** Names the formulas of one text in one cell. */
export function formulasId(key: number, formulas: Formula[]): string {
  return JSON.stringify([key, ...formulas.map(({ raw }) => raw)]);
}

const formulasOf = cached((cell: Cell) => {
  const outputs = outputsOf(cell).flatMap((output) => (output.kind === "result" && proseOf(output.data)) || []);
  return (cell.type === "markdown" ? [cell.source] : outputs)
    .map((text) => splitMaths(text).formulas)
    .flatMap((formulas) => (formulas.length > 0 ? [[formulasId(cell.key, formulas), formulas] as const] : []));
});

/** Reads the notebook's maths again whenever it changes, but not at each key that is typed into a Markdown cell. */
export function useTypesetter(cells: readonly Cell[], typingProse: boolean): Typesetter | undefined {
  const [made, setMade] = useState<{ ids: string; typesetter?: Typesetter }>({ ids: "" });
  const texts = useMemo(() => new Map(cells.flatMap(formulasOf)), [cells]);
  useEffect(() => {
    const ids = [...texts.keys()].join();
    if (ids === made.ids || (typingProse && made.typesetter)) return;
    let wanted = true;
    void import("./mathjax").then(({ Typesetter }) => wanted && setMade({ ids, typesetter: new Typesetter(texts) }));
    return () => {
      wanted = false;
    };
  }, [texts, typingProse, made]);
  return made.typesetter;
}
