import { serializeAsJSON } from "@excalidraw/excalidraw";
import type { ExcalidrawImperativeAPI } from "@excalidraw/excalidraw/types";
import { t } from "../../ui/i18n";
import type { Operation, ProjectFile, SurfaceDocument } from "../contract";
import { formatOf, isExportOf, markedAsExport, type PictureFormat, withScene } from "./embedded";
import { isDrawingPicture, isPicturePath, pathFrom } from "./paths";
import { render } from "./render";
import { ends, type SceneElement } from "./scene/element";
import { Scene } from "./scene/scene";

/** Writes pictures of a drawing into the project. */
export class Exporter {
  constructor(
    private readonly api: ExcalidrawImperativeAPI,
    private readonly document: SurfaceDocument,
  ) {}

  /** The files that a call's exports name, by operation. It refuses the call before anything has changed. */
  async targetsOf(operations: readonly Operation[]): Promise<Map<number, ProjectFile>> {
    const targets = new Map<number, ProjectFile>();
    for (const [index, { op, payload }] of operations.entries()) {
      const { path, replace } = payload;
      if (op !== "export" || typeof path !== "string" || !isPicturePath(path)) continue;
      try {
        const file = await this.document.openFile(path);
        if (file.path === this.document.path) throw new Error("that is the drawing itself, which is saved already");
        if (replace !== true && !(await this.isReplaceable(file))) {
          throw new Error(
            `${path} exists and is not an earlier export of this drawing. Ask the user, and then pass replace:true, or choose another path`,
          );
        }
        targets.set(index, file);
      } catch (error) {
        throw Object.assign(new Error((error as Error).message), { index });
      }
    }
    return targets;
  }

  /** The user's export: beside the drawing, of the selection if there is one. */
  async exportBeside(format: PictureFormat, selectedIds: readonly string[]): Promise<void> {
    const stem = this.document.path.replace(/\.excalidraw(\.\w+)?$/i, "");
    const path = `${stem}${selectedIds.length > 0 ? "-selection" : ""}.${format}`;
    const name = path.split(/[\\/]/).at(-1) ?? path;
    const file = await this.document.openFile(path);
    if (!(await this.isReplaceable(file)) && !confirm(t.canvas.replace(name))) return;
    await this.write(file, selectedIds.length > 0 ? selectedIds : undefined);
    this.api.setToast({ message: t.canvas.exported(name) });
  }

  async write(file: ProjectFile, ids?: readonly string[]): Promise<void> {
    const format = formatOf(file.path);
    const all: readonly SceneElement[] = this.api.getSceneElements();
    const elements = ids ? partOf(new Scene(all), ids) : all;
    const [state, files] = [this.api.getAppState(), this.api.getFiles()];
    let picture = await render({ elements, files, background: state.viewBackgroundColor }, format);
    if (isDrawingPicture(file.path)) {
      picture = await withScene(picture, format, serializeAsJSON(elements as never, state, files, "local"));
    }
    await file.write(await markedAsExport(picture, format, pathFrom(file.path, this.document.path)));
  }

  private async isReplaceable({ content, path }: ProjectFile): Promise<boolean> {
    return !content || isExportOf(content, formatOf(path), pathFrom(path, this.document.path));
  }
}

/** The elements, with their labels and children, and the arrows between them. */
function partOf(scene: Scene, ids: readonly string[]): SceneElement[] {
  const shown = new Set(
    ids.flatMap((id) => [id, ...[...scene.childrenOf(id), ...scene.textsIn(id)].map((each) => each.id)]),
  );
  for (const arrow of scene.all()) if (ends.every((end) => shown.has(arrow[end]?.elementId ?? ""))) shown.add(arrow.id);
  return scene.all().filter(({ id, containerId }) => shown.has(containerId ?? id));
}
