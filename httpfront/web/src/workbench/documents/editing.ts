import { createStore } from "zustand";
import type { SurfaceView } from "../../surface/contract";

/** A surface does not say when an edit ends, so it is asked this often while one lasts. */
const pollMs = 200;

/** Whether the user is partway through an edit in a view. For a view that cannot say, it is judged from the DOM. */
export class EditInProgress {
  /** Follows `isActive` shortly after, for what is drawn and for what waits for the edit's end. */
  readonly state = createStore(() => false);
  private container: HTMLElement | undefined;
  private pointerDown = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly view: () => SurfaceView | undefined) {}

  get isActive(): boolean {
    const view = this.view();
    if (!view?.serialize) return false;
    return view.isEditing ? view.isEditing() : this.pointerDown || this.focusedField() !== undefined;
  }

  /** Ends the edit and keeps it. Leaving a text field is how a view without `commitEdit` learns of that. */
  commit(): void {
    const view = this.view();
    if (!this.isActive) return;
    try {
      if (view?.commitEdit) view.commitEdit();
      else this.focusedField()?.blur();
    } catch (error) {
      reportError(error);
    }
  }

  /** Follows the user's input in the view's container, until `signal` aborts. */
  watch(container: HTMLElement, signal: AbortSignal): void {
    this.container = container;
    const options = { capture: true, signal };
    container.addEventListener("pointerdown", () => (this.pointerDown = true), options);
    // A context menu swallows the release, so every pointer event is asked whether a button is still held.
    for (const type of ["pointerup", "pointercancel", "pointermove"] as const) {
      addEventListener(type, ({ buttons }) => (this.pointerDown &&= buttons !== 0), options);
    }
    for (const type of ["pointerdown", "pointermove", "keydown", "focusin", "input"]) {
      container.addEventListener(type, () => this.checkSoon(), options);
    }
  }

  /** Brings `state` up to date, and keeps it so until the edit ends. */
  check(): boolean {
    const active = this.isActive;
    this.state.setState(active);
    if (active) this.checkSoon();
    return active;
  }

  private checkSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.check();
    }, pollMs);
  }

  private focusedField(): HTMLElement | undefined {
    // Unlike :focus, this holds while the user is in another window, where the half-typed text still needs protecting.
    const focused = document.activeElement as HTMLElement | null;
    return this.container?.contains(focused) && focused?.matches(":read-write") ? focused : undefined;
  }
}
