import type { ElementImage, ElementRow, SurfaceSelection } from "../../surface/contract";

/** The sidecar's limits for one selection or page. */
const maxRows = 20_000;
const maxImages = 8;
const maxImageChars = Math.floor((5_000_000 * 4) / 3);

/** A character takes at most three bytes, so together these keep an answer under the sidecar's 32 MB. */
const rowChars = 4_000_000;
const imageChars = 18_000_000;

/** More ids than this would crowd out a surface's other remarks. */
const maxNamedImages = 50;

interface Rows {
  elements: ElementRow[];
  images?: ElementImage[];
  total?: number;
  notes?: string[];
}

/**
 * Cuts a result to its share of the sidecar's limit, which `sharers` results divide. `total` keeps the true count.
 * A remark names the images that were cut, and those that were `missing` already.
 */
export function withinBudget<T extends Rows>(part: T, sharers = 1, missing: string[] = []): T {
  const elements = rowsWithin(part.elements.slice(0, maxRows), rowChars / sharers);
  const images = part.images && imagesWithin(part.images, imageChars / sharers);
  const total = part.total ?? (elements.length < part.elements.length ? part.elements.length : undefined);
  const cut = part.images?.filter((image) => !images?.includes(image)).map(({ elementId }) => elementId) ?? [];
  const left = [...cut, ...missing];
  const remarks = left.length > 0 ? [describeLeftOut(left), ...(part.notes ?? [])] : part.notes;
  return { ...part, elements, images, total, notes: remarks };
}

/**
 * A selection as the sidecar takes it, with its facts in the field `notes`. If the surface attaches images, the model is told of
 * each element of type `image` that goes without one, even if the surface itself left it out.
 */
export function selectionWithinBudget(
  { facts, summary: _, followed: __, sourceLines: ___, ...selection }: SurfaceSelection,
  sharers = 1,
) {
  const { elements, images } = selection;
  const pictured = new Set(images?.map(({ elementId }) => elementId));
  const missing =
    images && elements.filter(({ id, type }) => type === "image" && !pictured.has(id)).map(({ id }) => id);
  return withinBudget({ ...selection, notes: facts }, sharers, missing);
}

function describeLeftOut(ids: string[]): string {
  const more = ids.length > maxNamedImages ? ` and ${ids.length - maxNamedImages} more` : "";
  const named = ids.slice(0, maxNamedImages).join(", ");
  return `These images are not attached, being too many, too large or unreadable: ${named}${more}.`;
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
