export const isDrawing = (path: string) => /\.excalidraw(\.(json|svg|png))?$/i.test(path);

/** A picture that has its drawing embedded, as people commit for a README. */
export const isDrawingPicture = (path: string) => /\.excalidraw\.(svg|png)$/i.test(path);

export const isPicturePath = (path: string) => /\.(svg|png)$/i.test(path);

/** The way to one file from the folder of another. Both paths are absolute. */
export function pathFrom(other: string, path: string): string {
  const [from, to] = [other.split(/[\\/]/).slice(0, -1), path.split(/[\\/]/)];
  const differs = from.findIndex((name, at) => name !== to[at]);
  const shared = differs < 0 ? from.length : differs;
  return [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/");
}
