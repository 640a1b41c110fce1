import { restoreElements } from "@excalidraw/excalidraw";
import { expandShorthand } from "./edit/shorthand";
import { cannotShow } from "./editor";
import { randomInteger, type SceneElement } from "./scene/element";
import type { DrawingFile } from "./scene/file";
import { withKnownArrowheads } from "./scene/style";
import { loadFonts, typeset } from "./typeset";

/** The file's elements, with everything that Excalidraw needs filled in. */
export async function elementsOf(file: DrawingFile): Promise<SceneElement[]> {
  // Excalidraw would run an iframe element's HTML. Left out here, it stays in the file like any unknown type.
  const stored = file.elements.filter(({ type }) => type !== "iframe");
  try {
    const restored: readonly SceneElement[] = restoreElements(stored as never, null, { repairBindings: true });
    const text = JSON.stringify(stored.map(({ text, label }) => text ?? label));
    await loadFonts(text, new Set(restored.map(({ fontFamily }) => fontFamily)));
    // A file edited as text keeps its nonces, by which Excalidraw's history would take it for unchanged.
    return expandShorthand(restored, stored, typeset).map((element) => ({
      ...withKnownArrowheads(element),
      versionNonce: randomInteger(),
    }));
  } catch (error) {
    throw cannotShow(error);
  }
}
