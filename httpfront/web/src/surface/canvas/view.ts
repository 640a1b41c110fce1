import { CaptureUpdateAction, hashElementsVersion } from "@excalidraw/excalidraw";
import type { AppState, BinaryFileData } from "@excalidraw/excalidraw/types";
import { flushSync } from "react-dom";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import type {
  Applied,
  DocumentPage,
  NoteMark,
  Operation,
  Paging,
  ReadRequest,
  SurfaceDocument,
  SurfaceSelection,
  SurfaceView,
} from "../contract";
import { budgets } from "../kit/excerpt";
import { applyOperations, tidied } from "./edit/apply";
import { revert } from "./edit/revert";
import { EditInProgress } from "./editing";
import { type MountedEditor, mountEditor } from "./editor";
import type { PictureFormat } from "./embedded";
import { Exporter } from "./exporter";
import { Highlighter } from "./highlighter";
import { convertDiagrams } from "./mermaid";
import { NoteMarks } from "./note-marks";
import { pictureOf, withImages } from "./pictures";
import { elementsOf } from "./restore";
import { anchorNote, followSelection, relocateNote, remainingOfNote } from "./scene/anchors";
import { extentOf, type SceneElement } from "./scene/element";
import { DrawingFile, type Settings } from "./scene/file";
import { union } from "./scene/geometry";
import { recordRead, rowOf } from "./scene/rows";
import { Scene } from "./scene/scene";
import { selectionOf, withContents, withoutContents } from "./scene/selection";
import { fonts } from "./scene/style";
import { tidyToast } from "./tidy-toast";
import { loadFonts, typeset } from "./typeset";

type Publish = (selection: SurfaceSelection | null) => void;

/** While the user drags or types, the chip's rows are refreshed after this pause. What is sent is always fresh. */
const publishDelay = 150;

const idsOf = ({ elements }: SurfaceSelection) => elements.map(({ id }) => id);

export async function mountCanvas(container: HTMLElement, document: SurfaceDocument, publish: Publish) {
  const file = new DrawingFile(document.text);
  let view: CanvasView | undefined;
  const editor = await mountEditor(container, {
    tidy: () => view?.tidy(),
    exportAs: (format) => view?.exportAs(format),
  });
  try {
    view = new CanvasView(editor, document, publish, file);
    await view.open();
    return view;
  } catch (error) {
    editor.unmount();
    throw error;
  }
}

class CanvasView implements SurfaceView {
  readonly #highlighter: Highlighter;
  readonly #noteMarks: NoteMarks;
  readonly #edit: EditInProgress;
  readonly #exporter: Exporter;
  /** The file's elements as the editor first held them. Copies, since Excalidraw edits its own in place. */
  #loaded: SceneElement[] = [];
  /** The drawing and the selection when they were last looked at, since Excalidraw also reports scrolling. */
  #last = { drawing: "", selectedIds: {} as AppState["selectedElementIds"] };
  /** Every note is looked for after each edit, so the scene is indexed once for them all. */
  #indexed?: { elements: readonly SceneElement[]; version: number; scene: Scene };
  #publishTimer?: number;
  #stopWatching?: () => void;

  constructor(
    private readonly editor: MountedEditor,
    private readonly document: SurfaceDocument,
    private readonly publish: Publish,
    private file: DrawingFile,
  ) {
    this.#highlighter = new Highlighter(editor);
    this.#noteMarks = new NoteMarks(editor);
    this.#edit = new EditInProgress(editor);
    this.#exporter = new Exporter(editor.api, document);
  }

  async open(): Promise<void> {
    const elements = await elementsOf(this.file);
    // Together, so that the drawing is painted once, at its final zoom.
    flushSync(() => {
      this.#adopt(this.file, elements);
      this.#highlighter.scrollTo(this.#scene().all());
    });
    this.editor.crashed.throwIfAborted();
    this.#stopWatching = this.editor.api.onChange(() => this.#noticeUpdates());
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

  isEditing(): boolean {
    return this.#edit.isActive;
  }

  commitEdit(): void {
    this.#edit.commit();
    this.#noticeUpdates();
  }

  anchor(selection: SurfaceSelection): unknown {
    return anchorNote(this.#scene(), idsOf(selection));
  }

  relocate(_: SurfaceSelection, anchor: unknown): SurfaceSelection | null {
    const scene = this.#scene();
    return selectionOf(this.document.path, scene, relocateNote(scene, anchor));
  }

  findEdited(_: SurfaceSelection, anchor: unknown): string[] {
    return remainingOfNote(this.#scene(), anchor);
  }

  markNotes(marks: NoteMark[]): void {
    this.#noteMarks.draw(() => this.#scene(), marks);
  }

  hasPicture(selection: SurfaceSelection): boolean {
    return withContents(this.#scene(), idsOf(selection)).some(({ type }) => type === "image");
  }

  async prepare(selection: SurfaceSelection, paging?: Paging): Promise<SurfaceSelection> {
    const scene = this.#scene();
    const subjects = withContents(scene, idsOf(selection));
    const elements = subjects.map((element) => rowOf(scene, element));
    const page = <T>(all: T[]) => (paging ? all.slice(paging.offset, paging.offset + paging.limit) : all);
    recordRead(this.document.seen, page(elements), paging ? budgets.page : budgets.selection);
    return { ...selection, ...(await withImages(this.editor.api, elements, page(subjects))) };
  }

  async read({ offset, limit, ids, picture }: ReadRequest): Promise<DocumentPage> {
    const scene = this.#scene();
    const subjects = ids ? scene.subjectsOf(ids) : scene.subjects();
    const missing = ids?.filter((id) => !scene.find(id)) ?? [];
    const remarks = missing.length > 0 ? [`No such elements: ${missing.join(", ")}.`] : [];
    if (subjects.length > 0) {
      const { x, y, width, height } = union(subjects.map(extentOf));
      remarks.push(
        `These span x ${Math.round(x)} to ${Math.round(x + width)}, y ${Math.round(y)} to ${Math.round(y + height)}.`,
      );
    }
    const elements = subjects.slice(offset, offset + limit).map((element) => rowOf(scene, element));
    recordRead(this.document.seen, elements, budgets.page);
    const images = picture ? await pictureOf(this.editor.api, scene, subjects) : undefined;
    return { elements, total: subjects.length, images, notes: remarks };
  }

  async apply(operations: Operation[]): Promise<Applied> {
    const request = JSON.stringify(operations);
    const named = request.includes("fontFamily") ? Object.values(fonts) : [];
    await loadFonts(request, [...named, ...this.#elements().map(({ fontFamily }) => fontFamily)]);
    const { diagrams, images } = await convertDiagrams(operations);
    const targets = await this.#exporter.targetsOf(operations);

    // Nothing is awaited until the commit, so no edit of the user's can come between reading the scene and replacing it.
    const context = { typeset, diagrams, readValues: this.document.seen, inUse: this.#edit.ids };
    const outcome = applyOperations(this.#elements(), operations, context);
    const { elements, edits, exports, remarks, created, changed } = outcome;
    if (images.length > 0) this.editor.api.addFiles(images);
    this.#commit(elements);
    this.#highlighter.flash(this.#scene().subjectsOf([...created, ...changed]));
    const undo = () => this.#commit(revert(this.#elements(), edits, typeset));
    for (const { index, path, ids } of exports) {
      const target = targets.get(index);
      await (target && this.#exporter.write(target, ids))?.catch((error: Error) => {
        undo();
        throw Object.assign(new Error(`${path} was not written: ${error.message}`), { index });
      });
      remarks.push(`Wrote ${path}.`);
    }
    return { created, changed, notes: remarks, undo };
  }

  tidy(): void {
    void this.#runCommand(() => {
      const selected = this.#selectedIds();
      const outcome = tidied(this.#elements(), selected, typeset);
      if (outcome.edits.length > 0) {
        this.#commit(outcome.elements);
        this.document.changed();
      }
      this.editor.api.setToast(tidyToast(outcome));
      this.#highlighter.reveal(selected.length > 1 ? this.#scene().subjectsOf(selected) : this.#scene().all());
      // Ctrl+Z takes it back only while the canvas has the keyboard.
      this.editor.wrapper.querySelector<HTMLElement>(".excalidraw-container")?.focus();
    });
  }

  exportAs(format: PictureFormat): void {
    void this.#runCommand(() => this.#exporter.exportBeside(format, this.#selectedIds()));
  }

  focus(elementIds: string[]): string[] {
    const scene = this.#scene();
    const subjects = withoutContents(scene, elementIds);
    if (subjects.length === 0) return [];
    // The style panel opens with the selection, and takes room.
    flushSync(() => this.#select(subjects.map(({ id }) => id)));
    this.#highlighter.scrollTo(subjects);
    return elementIds.filter((id) => scene.find(id));
  }

  unmount(): void {
    this.#stopWatching?.();
    clearTimeout(this.#publishTimer);
    this.publish(null);
    this.editor.unmount();
  }

  async #runCommand(command: () => void | Promise<void>): Promise<void> {
    try {
      this.commitEdit();
      await command();
    } catch (error) {
      this.editor.api.setToast({
        message: t.canvas.failed(explain(error)),
        closable: true,
        duration: Infinity,
      });
    }
  }

  #selectedIds(): string[] {
    return Object.keys(this.editor.api.getAppState().selectedElementIds);
  }

  #elements(): readonly SceneElement[] {
    this.editor.crashed.throwIfAborted();
    return this.editor.api.getSceneElementsIncludingDeleted();
  }

  #scene(): Scene {
    const elements = this.#elements();
    const version = hashElementsVersion(elements as never);
    if (this.#indexed?.elements !== elements || this.#indexed.version !== version) {
      this.#indexed = { elements, version, scene: new Scene(elements) };
    }
    return this.#indexed.scene;
  }

  #select(ids: string[]): void {
    const selectedElementIds = Object.fromEntries(ids.map((id) => [id, true as const]));
    this.editor.api.updateScene({
      appState: { selectedElementIds, selectedGroupIds: {}, editingGroupId: null },
      captureUpdate: CaptureUpdateAction.NEVER,
    });
  }

  /** Shows these elements instead, with the selection on the same content. Excalidraw would keep it on the same ids. */
  #replace(elements: readonly SceneElement[], captureUpdate: "NEVER" | "IMMEDIATELY"): void {
    const { api } = this.editor;
    const selected = this.#selectedIds();
    const before = this.#scene();
    api.updateScene({ elements: elements as never, captureUpdate });
    const followed = selected.length > 0 ? followSelection(before, this.#scene(), selected) : [];
    if (followed.join() !== selected.join()) this.#select(followed);
    this.#noteMarks.draw(() => this.#scene());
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
    // An edit that began while the file was loading goes on, and is saved as an edit of it.
    const inUse = this.#edit.ids;
    const kept = this.#elements().filter(({ id }) => inUse.has(id));
    const merged = new Map([...elements, ...kept].map((element) => [element.id, element]));
    api.updateScene({ appState: file.settings, captureUpdate: CaptureUpdateAction.NEVER });
    this.#replace([...merged.values()], CaptureUpdateAction.NEVER);
    api.addFiles(file.images as unknown as BinaryFileData[]);
    api.history.clear();
    this.file = file;
    this.#loaded = elements.map((element) => ({ ...element }));
    this.#last = { drawing: this.#signature(file.settings), selectedIds: {} };
    if (kept.length > 0) this.document.changed();
  }

  /** Replaces the scene as one undo step. The bridge saves it, so it does not count as an edit of the user's. */
  #commit(elements: readonly SceneElement[]): void {
    this.#replace(elements, CaptureUpdateAction.IMMEDIATELY);
    this.#last = { drawing: this.#signature(), selectedIds: {} };
  }

  #noticeUpdates(): void {
    const last = this.#last;
    this.#last = { drawing: this.#signature(), selectedIds: this.editor.api.getAppState().selectedElementIds };
    const isEdit = this.#last.drawing !== last.drawing;
    if (isEdit) {
      this.document.changed();
      this.#noteMarks.draw(() => this.#scene());
    }
    if (this.#last.selectedIds !== last.selectedIds) {
      this.#publishSelection();
    } else if (isEdit) {
      clearTimeout(this.#publishTimer);
      this.#publishTimer = setTimeout(() => this.#publishSelection(), publishDelay);
    }
  }

  #publishSelection(): void {
    this.publish(selectionOf(this.document.path, this.#scene(), Object.keys(this.#last.selectedIds)));
  }
}
