import { exportToBlob, getDataURL } from "@excalidraw/excalidraw";
import type { ExcalidrawImperativeAPI } from "@excalidraw/excalidraw/types";
import type { ElementImage, ElementRow } from "../contract";
import type { SceneElement } from "./scene/element";
import type { Scene } from "./scene/scene";

/** Models scale larger pictures down to about this. */
const maxSide = 1568;

const maxImages = 8;

const notAttached = `not attached (at most ${maxImages} are); surface_read with this id and picture shows it`;
const notStored = "not attached: the drawing does not contain this image's data";

/** An image up to this size, in base64 characters, goes as it is stored. */
const maxStored = 1_000_000;

/** The formats that models take, if the data begins as its type says: files do get saved under the wrong one. */
const modelFormat = /^data:(image\/(?:png(?=.{8}iVBOR)|jpeg(?=.{8}\/9j\/)|gif(?=.{8}R0lGO)|webp(?=.{8}UklGR)));base64,/;

function imageOf(elementId: string, dataURL: string): ElementImage | undefined {
  const [prefix, mime] = modelFormat.exec(dataURL) ?? [];
  return prefix ? { elementId, mime: mime as ElementImage["mime"], data: dataURL.slice(prefix.length) } : undefined;
}

async function render(api: ExcalidrawImperativeAPI, elements: SceneElement[], mimeType: string, exportPadding: number) {
  const appState = {
    exportBackground: true,
    exportScale: 1,
    viewBackgroundColor: api.getAppState().viewBackgroundColor,
  };
  const files = api.getFiles();
  return getDataURL(
    await exportToBlob({ elements, appState, files, mimeType, exportPadding, maxWidthOrHeight: maxSide }),
  );
}

/** A PNG of the elements with their labels and, for a frame, its children. */
export async function pictureOf(
  api: ExcalidrawImperativeAPI,
  scene: Scene,
  subjects: readonly SceneElement[],
): Promise<ElementImage[]> {
  if (subjects.length === 0) return [];
  const ids = new Set(subjects.map(({ id }) => id));
  const shown = scene.all().filter((each) => [each.id, each.containerId, each.frameId].some((id) => id && ids.has(id)));
  const picture = imageOf("these elements", await render(api, shown, "image/png", 16));
  return picture ? [picture] : [];
}

/** The first image elements among `elements`. One that is cropped, large or an SVG is drawn as the user sees it. */
async function imagesOf(api: ExcalidrawImperativeAPI, elements: readonly SceneElement[]): Promise<ElementImage[]> {
  const files = api.getFiles();
  const stored = elements.flatMap((element) => {
    const dataURL = files[element.fileId ?? ""]?.dataURL;
    return dataURL ? { element, dataURL } : [];
  });
  const images = stored.slice(0, maxImages).map(async ({ element, dataURL }) => {
    const asStored = element.crop || dataURL.length > maxStored ? undefined : imageOf(element.id, dataURL);
    if (asStored) return asStored;
    // At full size however small it is on the canvas, so that the model can read it.
    const scale = maxSide / Math.max(element.width, element.height);
    const enlarged = { ...element, width: element.width * scale, height: element.height * scale, frameId: null };
    return imageOf(element.id, await render(api, [enlarged], "image/jpeg", 0).catch(() => ""));
  });
  return (await Promise.all(images)).filter((image) => image !== undefined);
}

/** Attaches the images of `shown`. The row of each one that is left out says why, and how to see it. */
export async function withImages(api: ExcalidrawImperativeAPI, rows: ElementRow[], shown: readonly SceneElement[]) {
  const images = await imagesOf(api, shown);
  const attached = new Set(images.map(({ elementId }) => elementId));
  const files = api.getFiles();
  const remarks = new Map<string, string>();
  for (const { id, type, fileId } of shown) {
    if (type === "image" && !attached.has(id)) remarks.set(id, files[fileId ?? ""] ? notAttached : notStored);
  }
  return {
    elements: rows.map((row) => (remarks.has(row.id) ? { ...row, imageNote: remarks.get(row.id) } : row)),
    images,
  };
}
