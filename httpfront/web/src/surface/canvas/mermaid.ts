import { convertToExcalidrawElements } from "@excalidraw/excalidraw";
import type { BinaryFileData } from "@excalidraw/excalidraw/types";
import type { Operation } from "../contract";
import type { Diagrams } from "./edit/diagram";
import { randomId, type SceneElement } from "./scene/element";

/** Converts the Mermaid sources of a call ahead of it, so that the call itself runs without a pause. */
export async function convertDiagrams(
  operations: readonly Operation[],
): Promise<{ diagrams: Diagrams; images: BinaryFileData[] }> {
  const diagrams = new Map<string, SceneElement[] | Error>();
  const images: BinaryFileData[] = [];
  for (const { op, payload } of operations) {
    const { source } = payload;
    if (op !== "mermaid" || typeof source !== "string") continue;
    try {
      const { parseMermaidToExcalidraw } = await import("@excalidraw/mermaid-to-excalidraw");
      const { elements, files = {} } = await parseMermaidToExcalidraw(source);
      diagrams.set(source, convertToExcalidrawElements(withUniqueIds(elements), { regenerateIds: false }) as never);
      images.push(...Object.values(files));
    } catch (error) {
      diagrams.set(source, error instanceof Error ? error : new Error(String(error)));
    }
  }
  return { diagrams, images };
}

/** Two edges between the same nodes get the same id, and Excalidraw would drop the second. */
function withUniqueIds<T extends { id?: string }>(elements: T[]): T[] {
  const taken = new Set<string>();
  return elements.map((element) => {
    const id = element.id && !taken.has(element.id) ? element.id : randomId();
    taken.add(id);
    return { ...element, id };
  });
}
