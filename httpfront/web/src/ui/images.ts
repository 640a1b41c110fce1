/** The largest image that is shown inside a text. */
export const maxImageBytes = 8 * 2 ** 20;

/** The media type of an image that browsers show, by the file's name. */
export function imageType(path: string): string | undefined {
  const extension = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i.exec(path)?.[1]?.toLowerCase();
  return extension && `image/${{ jpg: "jpeg", svg: "svg+xml", ico: "x-icon" }[extension] ?? extension}`;
}

/** A `data:` URL, which unlike a `blob:` URL does not have the page's origin if the user opens an SVG in a tab. */
export async function imageURL(bytes: BlobPart, path: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes], { type: imageType(path) }));
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }));
  return String(reader.result);
}
