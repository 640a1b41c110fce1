import { CaptureUpdateAction, hashElementsVersion } from "@excalidraw/excalidraw";
import type { AppState, BinaryFileData } from "@excalidraw/excalidraw/types";
import { flushSync } from "react-dom";
import { budgets, displayName } from "../../editing/excerpt";
import type {
  Applied,
  DocumentPage,
  Operation,
  Paging,
  ReadRequest,
  SurfaceDocument,
  SurfaceSelection,
  SurfaceView,
} from "../../surface/contract";
import { applyOperations } from "./edit/apply";
import { revert } from "./edit/revert";
import { type MountedEditor, mountEditor } from "./editor";
import { convertDiagrams } from "./mermaid";
import { imagesOf, pictureOf } from "./pictures";
import { elementsOf } from "./restore";
import { extentOf, type SceneElement } from "./scene/element";
import { DrawingFile, type Settings } from "./scene/file";
import { union } from "./scene/geometry";
import { markSeen, rowOf } from "./scene/rows";
import { Scene } from "./scene/scene";
import { fonts } from "./scene/style";
import { Spotlight } from "./spotlight";
import { loadFonts, typeset } from "./typeset";

type Publish = (selection: SurfaceSelection | null) => void;

/** While the user drags or types, the chip's rows are refreshed after this pause. What is sent is always fresh. */
const publishDelay = 150;

export async function mountCanvas(container: HTMLElement, document: SurfaceDocument, publish: Publish) {
  const file = new DrawingFile(document.text);
  const editor = await mountEditor(container);
  try {
    const view = new CanvasView(editor, document, publish, file);
    await view.open();
    return view;
  } catch (error) {
    editor.unmount();
    throw error;
  }
}

class CanvasView implements SurfaceView {
  readonly #spotlight: Spotlight;
  /** The file's elements as the editor first held them. Copies, since Excalidraw edits its own in place. */
  #loaded: SceneElement[] = [];
  /** The drawing and the selection when they were last looked at, since Excalidraw also reports scrolling. */
  #last = { drawing: "", selectedIds: {} as AppState["selectedElementIds"] };
  #publishTimer?: number;
  #stopWatching?: () => void;

  constructor(
    private readonly editor: MountedEditor,
    private readonly document: SurfaceDocument,
    private readonly publish: Publish,
    private file: DrawingFile,
  ) {
    this.#spotlight = new Spotlight(editor);
  }

  async open(): Promise<void> {
    const elements = await elementsOf(this.file);
    // Together, so that the drawing is painted once, at its final zoom.
    flushSync(() => {
      this.#adopt(this.file, elements);
      this.#spotlight.scrollTo(this.#scene().all());
    });
    this.editor.crashed.throwIfAborted();
    this.#stopWatching = this.editor.api.onChange(() => this.#noticeChanges());
  }

  async reload(text: string): Promise<void> {
    const file = new DrawingFile(text);
    const elements = await elementsOf(file);
    // The settings are React state, and `serialize` may be called next.
    flushSync(() => this.#adopt(file, elements));
    this.editor.crashed.throwIfAborted();
  }

  serialize(): string {
    const files = this.editor.api.getFiles();
    return this.file.merge(this.#loaded, { elements: this.#elements(), settings: this.#settings(), files });
  }

  async prepare(selection: SurfaceSelection, paging?: Paging): Promise<SurfaceSelection> {
    const scene = this.#scene();
    const subjects = scene.subjectsOf(selection.elements.map(({ id }) => id));
    const elements = subjects.map((element) => rowOf(scene, element));
    const shown = paging ? elements.slice(paging.offset, paging.offset + paging.limit) : elements;
    markSeen(this.document.seen, shown, paging ? budgets.page : budgets.selection);
    return { resource: selection.resource, elements, images: await imagesOf(this.editor.api, subjects) };
  }

  async read({ offset, limit, ids, picture }: ReadRequest): Promise<DocumentPage> {
    const scene = this.#scene();
    const subjects = ids ? scene.subjectsOf(ids) : scene.subjects();
    const missing = ids?.filter((id) => !scene.find(id)) ?? [];
    const notes = missing.length > 0 ? [`No such elements: ${missing.join(", ")}.`] : [];
    if (subjects.length > 0) {
      const { x, y, width, height } = union(subjects.map(extentOf));
      notes.push(
        `These span x ${Math.round(x)} to ${Math.round(x + width)}, y ${Math.round(y)} to ${Math.round(y + height)}.`,
      );
    }
    const elements = subjects.slice(offset, offset + limit).map((element) => rowOf(scene, element));
    markSeen(this.document.seen, elements, budgets.page);
    const images = picture ? await pictureOf(this.editor.api, scene, subjects) : undefined;
    return { elements, total: subjects.length, images, notes };
  }

  async apply(operations: Operation[]): Promise<Applied> {
    const request = JSON.stringify(operations);
    const named = request.includes("fontFamily") ? Object.values(fonts) : [];
    await loadFonts(request, [...named, ...this.#elements().map(({ fontFamily }) => fontFamily)]);
    const { diagrams, images } = await convertDiagrams(operations);

    // Nothing is awaited from here on, so no edit of the user's can come between reading the scene and replacing it.
    const context = { typeset, diagrams, seen: this.document.seen };
    const { elements, changes, ...report } = applyOperations(this.#elements(), operations, context);
    if (images.length > 0) this.editor.api.addFiles(images);
    this.#commit(elements);
    this.#spotlight.flash(this.#scene().subjectsOf([...report.created, ...report.changed]));
    return { ...report, undo: () => this.#commit(revert(this.#elements(), changes, typeset)) };
  }

  focus(elementIds: string[]): string[] {
    const scene = this.#scene();
    const subjects = scene.subjectsOf(elementIds);
    if (subjects.length === 0) return [];
    const selectedElementIds = Object.fromEntries(subjects.map(({ id }) => [id, true as const]));
    this.editor.api.updateScene({
      appState: { selectedElementIds, selectedGroupIds: {}, editingGroupId: null },
      captureUpdate: CaptureUpdateAction.NEVER,
    });
    this.#spotlight.scrollTo(subjects);
    return elementIds.filter((id) => scene.find(id));
  }

  unmount(): void {
    this.#stopWatching?.();
    clearTimeout(this.#publishTimer);
    this.publish(null);
    this.editor.unmount();
  }

  #elements(): readonly SceneElement[] {
    this.editor.crashed.throwIfAborted();
    return this.editor.api.getSceneElementsIncludingDeleted();
  }

  #scene(): Scene {
    return new Scene(this.#elements());
  }

  #settings(): Settings {
    const { viewBackgroundColor, gridModeEnabled } = this.editor.api.getAppState();
    return { viewBackgroundColor, gridModeEnabled };
  }

  #signature(settings = this.#settings()): string {
    return JSON.stringify([hashElementsVersion(this.editor.api.getSceneElementsIncludingDeleted()), settings]);
  }

  #adopt(file: DrawingFile, elements: readonly SceneElement[]): void {
    const { api } = this.editor;
    api.updateScene({ elements: elements as never, appState: file.settings, captureUpdate: CaptureUpdateAction.NEVER });
    api.addFiles(file.images as unknown as BinaryFileData[]);
    api.history.clear();
    this.file = file;
    this.#loaded = elements.map((element) => ({ ...element }));
    this.#last = { drawing: this.#signature(file.settings), selectedIds: {} };
  }

  /** Replaces the scene as one undo step. The bridge saves it, so it does not count as an edit of the user's. */
  #commit(elements: readonly SceneElement[]): void {
    this.editor.api.updateScene({ elements: elements as never, captureUpdate: CaptureUpdateAction.IMMEDIATELY });
    this.#last = { drawing: this.#signature(), selectedIds: {} };
  }

  #noticeChanges(): void {
    const last = this.#last;
    this.#last = { drawing: this.#signature(), selectedIds: this.editor.api.getAppState().selectedElementIds };
    const isEdit = this.#last.drawing !== last.drawing;
    if (isEdit) this.document.changed();
    if (this.#last.selectedIds !== last.selectedIds) {
      this.#publishSelection();
    } else if (isEdit) {
      clearTimeout(this.#publishTimer);
      this.#publishTimer = setTimeout(() => this.#publishSelection(), publishDelay);
    }
  }

  #publishSelection(): void {
    const { path } = this.document;
    const scene = this.#scene();
    const elements = scene.subjectsOf(Object.keys(this.#last.selectedIds)).map((element) => rowOf(scene, element));
    this.publish(elements.length > 0 ? { resource: { path, display: displayName(path) }, elements } : null);
  }
}
