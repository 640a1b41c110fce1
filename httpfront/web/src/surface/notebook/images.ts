import type { ElementImage } from "../contract";
import { encodeRegion, loadImage, maxPictureEdge } from "../kit/picture";
import { type Described, maxImages } from "./describe";
import { type Picture, pictureUrl } from "./outputs";

const maxBase64 = 2 ** 21;
/** A notebook may mislabel an image, so only this sends one as it is. */
const pngSignature = "iVBORw0KGgo";

/** The first pictures as image blocks. A cell whose picture cannot go says so in its row. */
export async function withImages({ elements, pictures }: Described) {
  const encoded = await Promise.all(
    pictures.slice(0, maxImages).map(({ picture }) => encode(picture).catch(() => undefined)),
  );
  const images: ElementImage[] = [];
  const missing = new Set<string>();
  pictures.forEach(({ elementId }, index) => {
    const image = encoded[index];
    if (image) images.push({ elementId, ...image });
    else missing.add(elementId);
  });
  const remark = `an image is not attached: it is damaged, or past the limit of ${maxImages}`;
  return { elements: elements.map((row) => (missing.has(row.id) ? { ...row, imageNote: remark } : row)), images };
}

async function encode(picture: Picture): Promise<Omit<ElementImage, "elementId">> {
  const image = await loadImage(pictureUrl(picture));
  const [{ mime, data }, { width, height }] = [picture, image];
  const fits = data.length <= maxBase64 && Math.max(width, height) <= maxPictureEdge;
  if (data.startsWith(pngSignature) && fits) return { mime: "image/png", data };
  return encodeRegion(image, { x: 0, y: 0, width, height }, "image/jpeg", mime === "image/svg+xml" ? 2 : 1);
}
