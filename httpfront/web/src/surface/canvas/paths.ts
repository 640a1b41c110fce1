export const isDrawing = (path: string) => /\.excalidraw(\.(json|svg|png))?$/i.test(path);

/** A picture that has its drawing embedded, as people commit for a README. */
export const isDrawingPicture = (path: string) => /\.excalidraw\.(svg|png)$/i.test(path);

export const isPicturePath = (path: string) => /\.(svg|png)$/i.test(path);
