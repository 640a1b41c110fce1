import type { AppState } from "@excalidraw/excalidraw/types";
import { flushSync } from "react-dom";
import type { MountedEditor } from "./editor";

/** Excalidraw's fields for a text, a label and a frame's name. */
const textField = ".excalidraw-wysiwyg, .frame-name input";

function isReshaping(state: AppState): boolean {
  const line = state.editingLinearElement ?? state.selectedLinearElement;
  const { selectedElementsAreBeingDragged, isResizing, isRotating, isCropping } = state;
  return selectedElementsAreBeingDragged || isResizing || isRotating || isCropping || line?.isDragging === true;
}

/** What the user is partway through: a stroke, a drag, a line of several clicks, or typing. */
export class EditInProgress {
  #pointer?: PointerEvent;

  constructor(private readonly editor: MountedEditor) {
    for (const type of ["pointerdown", "pointermove"] as const) {
      editor.wrapper.addEventListener(type, (event) => (this.#pointer = event), { capture: true });
    }
    editor.wrapper.addEventListener("blur", (event) => this.#letFocusLeave(event), { capture: true });
  }

  get isActive(): boolean {
    const { activeTool, cursorButton } = this.editor.api.getAppState();
    return this.ids.size > 0 || (activeTool.type === "eraser" && cursorButton === "down");
  }

  /** The elements in the user's hands. A label counts together with its container. */
  get ids(): Set<string> {
    const state = this.editor.api.getAppState();
    const { newElement, multiElement, editingTextElement: text, editingFrame } = state;
    const container = text && "containerId" in text ? text.containerId : undefined;
    const reshaped = isReshaping(state) ? Object.keys(state.selectedElementIds) : [];
    const ids = [newElement?.id, multiElement?.id, text?.id, container, editingFrame, ...reshaped];
    return new Set(ids.filter((id) => typeof id === "string"));
  }

  /** Excalidraw has no call that ends an edit, so it gets the events with which the user would. */
  commit(): void {
    const { api, wrapper } = this.editor;
    const send = (selector: string, event: Event) =>
      flushSync(() => wrapper.querySelector(selector)?.dispatchEvent(event));
    if (api.getAppState().cursorButton === "down")
      send("canvas.interactive", new PointerEvent("pointerup", this.#pointer));
    if (api.getAppState().multiElement)
      send(".excalidraw", new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    // The text editor listens for the one, and React for the other.
    for (const type of ["blur", "focusout"]) send(textField, new FocusEvent(type, { bubbles: true }));
  }

  /** As its text editor closes, Excalidraw takes the keyboard, even from the field that the user has just gone to. */
  #letFocusLeave({ target, relatedTarget: next }: FocusEvent): void {
    const isLeaving = next instanceof HTMLElement && !this.editor.wrapper.contains(next);
    if (!isLeaving || !(target as Element).matches(textField)) return;
    this.editor.wrapper.addEventListener("focusin", () => next.focus(), { once: true, signal: AbortSignal.timeout(0) });
  }
}
