import type { ElementImage } from "../../surface/contract";
import type { Described } from "./describe";
import { type Picture, pictureUrl } from "./outputs";

/** The host takes no more from one document. */
const maxImages = 8;
/** Larger pictures are drawn smaller; models scale them down in any case. */
const maxEdge = 1568;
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
  const imageNote = `an image is not attached: it is damaged, or past the first ${maxImages}`;
  return { elements: elements.map((row) => (missing.has(row.id) ? { ...row, imageNote } : row)), images };
}

/** Loads each picture first, since a provider refuses the whole request over one that is damaged. */
async function encode(picture: Picture): Promise<Omit<ElementImage, "elementId">> {
  const image = new Image();
  await new Promise((resolve, reject) =>
    Object.assign(image, { onload: resolve, onerror: reject, src: pictureUrl(picture) }),
  );
  const { mime, data } = picture;
  const edge = Math.max(image.width, image.height);
  if (data.startsWith(pngSignature) && data.length <= maxBase64 && edge <= maxEdge) return { mime: "image/png", data };
  const scale = Math.min(mime === "image/svg+xml" ? 2 : 1, maxEdge / edge);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(image.width * scale),
    height: Math.ceil(image.height * scale),
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { mime: "image/jpeg", data: canvas.toDataURL("image/jpeg", 0.9).split(",")[1] ?? "" };
}
