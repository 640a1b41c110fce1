import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import type { Section, SurfaceView } from "../contract";

/** Shows `content` in the container for as long as the view is mounted. */
export function rendered(view: SurfaceView, container: HTMLElement, content: ReactNode): SurfaceView {
  const remove = draw(container, content);
  return {
    ...view,
    unmount() {
      view.unmount();
      remove();
    },
  };
}

/** A section's `show`. */
export const showing =
  (content: () => ReactNode): Section["show"] =>
  (container) =>
    draw(container, content());

/** Shows `content` in the container, and returns what removes it. */
export function draw(container: HTMLElement, content: ReactNode): () => void {
  const root = createRoot(container);
  root.render(content);
  // React cannot unmount one root while it renders another, which is when a panel closes.
  return () => queueMicrotask(() => root.unmount());
}
