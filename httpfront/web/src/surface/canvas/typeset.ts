import { convertToExcalidrawElements, FONT_FAMILY } from "@excalidraw/excalidraw";
import type { Typesetter } from "./edit/transaction";
import { defaultFont } from "./scene/style";

type Skeleton = NonNullable<Parameters<typeof convertToExcalidrawElements>[0]>[number];

/** Excalidraw exports no text layout, but its converter lays out the label of a box, which has 5 units of padding. */
export const typeset: Typesetter = (text, font, maxWidth) => {
  const skeleton =
    maxWidth === undefined
      ? { type: "text", text, ...font }
      : { type: "rectangle", width: maxWidth + 10, height: 1e6, label: { text, ...font } };
  const set = convertToExcalidrawElements([{ x: 0, y: 0, ...skeleton } as Skeleton]).at(-1);
  if (set?.type !== "text") return typeset(" ", font);
  return { text: set.text, width: set.width, height: set.height, lineHeight: set.lineHeight };
};

/**
 * Text measured before its font has loaded comes out too narrow. Fonts are split by script, so this loads only the
 * parts that `text` needs. A mounted editor must have registered them.
 */
export async function loadFonts(text: string, families: Iterable<number | undefined>): Promise<void> {
  const wanted = new Set([defaultFont.fontFamily, ...families]);
  const names = Object.entries(FONT_FAMILY).flatMap(([name, id]) => (wanted.has(id) ? name : []));
  const characters = [...new Set(text)].join("");
  await Promise.all(names.map((name) => document.fonts.load(`20px "${name}", Xiaolai`, characters)));
}
