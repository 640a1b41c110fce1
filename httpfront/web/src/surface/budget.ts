import type { ElementImage, ElementRow } from "./contract";

/** The sidecar's limits for one selection or page. */
const maxRows = 20_000;
const maxImages = 8;
const maxImageChars = Math.floor((5_000_000 * 4) / 3);

/** A character takes at most three bytes, so together these keep an answer under the sidecar's 32 MB. */
const rowChars = 4_000_000;
const imageChars = 18_000_000;

interface Rows {
  elements: ElementRow[];
  images?: ElementImage[];
  total?: number;
  notes?: string[];
}

/** Cuts one of the `sharers` parts of an answer to what the sidecar takes. `total` keeps the true count. */
export function withinBudget<T extends Rows>(part: T, sharers = 1): T {
  const elements = rowsWithin(part.elements.slice(0, maxRows), rowChars / sharers);
  const images = part.images && imagesWithin(part.images, imageChars / sharers);
  const total = part.total ?? (elements.length < part.elements.length ? part.elements.length : undefined);
  const left = part.images?.filter((image) => !images?.includes(image)).map(({ elementId }) => elementId) ?? [];
  const note = `These images were too large or too many to attach: ${left.join(", ")}.`;
  return { ...part, elements, images, total, notes: left.length > 0 ? [...(part.notes ?? []), note] : part.notes };
}

function rowsWithin(rows: ElementRow[], budget: number): ElementRow[] {
  let used = 0;
  const tooMany = rows.findIndex((row) => {
    used += JSON.stringify(row).length + 1;
    return used > budget;
  });
  const [first] = rows;
  if (first && tooMany === 0) return [{ id: first.id, type: first.type, text: first.text?.slice(0, budget / 8) }];
  return tooMany < 0 ? rows : rows.slice(0, tooMany);
}

function imagesWithin(images: ElementImage[], budget: number): ElementImage[] {
  const kept: ElementImage[] = [];
  for (const image of images) {
    if (kept.length === maxImages || image.data.length > Math.min(maxImageChars, budget)) continue;
    budget -= image.data.length;
    kept.push(image);
  }
  return kept;
}
