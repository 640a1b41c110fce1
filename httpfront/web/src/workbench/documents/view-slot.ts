import { createStore } from "zustand";
import type { SurfaceView } from "../../surface/contract";

/** Holds a document's view, and the element that it is mounted in. */
export class ViewSlot {
  view: SurfaceView | undefined;
  isClosed = false;
  /** Rises whenever the view is reloaded or unmounted, which ends what can be undone. */
  readonly generation = createStore(() => 0);
  /** Settles once there is a container, or the slot has been closed. */
  readonly ready: Promise<void>;
  private isOnScreen = false;
  private container: HTMLElement | undefined;
  private readonly markReady: () => void;

  constructor(private readonly createView: (element: HTMLElement) => SurfaceView | Promise<SurfaceView>) {
    ({ promise: this.ready, resolve: this.markReady } = Promise.withResolvers<void>());
  }

  get isAttached(): boolean {
    return this.container !== undefined;
  }

  /** A later call moves the view. */
  attach(container: HTMLElement): void {
    if (this.container && this.container !== container) container.replaceChildren(...this.container.childNodes);
    this.container = container;
    this.markReady();
  }

  /** Reloads the view with the document's new text, or mounts another if it cannot do that. */
  async show(text: string): Promise<void> {
    if (this.view?.reload) return this.view.reload(text);
    this.unmount();
    const element = document.createElement("div");
    this.container?.replaceChildren(element);
    if (!this.isClosed) this.view = await this.createView(element);
    if (this.isClosed) this.unmount();
    this.setOnScreen(this.isOnScreen);
  }

  setOnScreen(isOnScreen: boolean): void {
    this.isOnScreen = isOnScreen;
    this.view?.setOnScreen?.(isOnScreen);
  }

  unmount(): void {
    const view = this.view;
    this.view = undefined;
    this.nextGeneration();
    try {
      view?.unmount();
    } catch (error) {
      reportError(error);
    }
  }

  close(): void {
    this.isClosed = true;
    this.unmount();
    this.markReady();
  }

  nextGeneration(): void {
    this.generation.setState((generation) => generation + 1);
  }
}
