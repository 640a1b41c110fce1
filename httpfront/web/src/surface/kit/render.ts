import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import type { SurfaceView } from "../contract";

/** Shows `content` in the container for as long as the view is mounted. */
export function rendered(view: SurfaceView, container: HTMLElement, content: ReactNode): SurfaceView {
  const root = createRoot(container);
  root.render(content);
  return {
    ...view,
    unmount() {
      view.unmount();
      // React cannot unmount one root while it renders another, which is when a panel closes.
      queueMicrotask(() => root.unmount());
    },
  };
}
