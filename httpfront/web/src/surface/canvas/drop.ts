/** A dropped drawing, or an image that was exported with its drawing inside, would replace this one and its file. */

const sceneMark = "application/vnd.excalidraw+json";
const checked = new WeakSet<Event>();

/** Holds a dropped file back from Excalidraw, and if it is an image, drops it again without any embedded drawing. */
export async function dropOnlyImages(event: DragEvent): Promise<void> {
  const { target, clientX, clientY } = event;
  const file = event.dataTransfer?.files[0];
  if (!file || checked.has(event)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!file.type.startsWith("image/")) return;
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(await withoutScene(file));
  const drop = new DragEvent("drop", { bubbles: true, clientX, clientY, dataTransfer });
  checked.add(drop);
  target?.dispatchEvent(drop);
}

async function withoutScene(file: File): Promise<File> {
  const text = await file.text();
  if (!text.includes(sceneMark)) return file;
  if (file.type === "image/svg+xml") return new File([text.replaceAll(sceneMark, "")], file.name, { type: file.type });
  const pixels = await createImageBitmap(file);
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  canvas.getContext("2d")?.drawImage(pixels, 0, 0);
  return new File([await canvas.convertToBlob()], file.name, { type: "image/png" });
}
