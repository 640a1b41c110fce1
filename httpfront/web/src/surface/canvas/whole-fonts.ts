/**
 * Takes the place of Excalidraw's font subsetting on the page itself, whose policy forbids the `eval` that it needs.
 * A worker does the subsetting. If that fails, an SVG gets the font files whole.
 */
export const Commands = { Subset: "SUBSET" };

export async function toBase64(font: ArrayBuffer): Promise<string> {
  const bytes = Array.from(new Uint8Array(font), (byte) => String.fromCharCode(byte));
  return `data:font/woff2;base64,${btoa(bytes.join(""))}`;
}

export const subsetToBase64 = toBase64;
