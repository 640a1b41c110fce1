import "@excalidraw/excalidraw/index.css";
import "./canvas.css";
import { Excalidraw, MainMenu } from "@excalidraw/excalidraw";
import type { ExcalidrawImperativeAPI, ExcalidrawProps } from "@excalidraw/excalidraw/types";
import { useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { words } from "../../i18n";
import { repairAria } from "./aria";
import { dropOnlyImages } from "./drop";

const langCode = words({ en: "en", zh: "zh-CN", pt: "pt-BR" });

const stopped = words({
  en: (cause: string) => `Excalidraw cannot show this drawing: ${cause}`,
  zh: (cause) => `Excalidraw 无法显示此绘图：${cause}`,
  pt: (cause) => `O Excalidraw não consegue mostrar este desenho: ${cause}`,
});

export const cannotShow = (cause: unknown) =>
  new Error(stopped(cause instanceof Error ? cause.message : String(cause)));

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function onSchemeChange(notify: () => void): () => void {
  darkScheme.addEventListener("change", notify);
  return () => darkScheme.removeEventListener("change", notify);
}

/** The document saves the one file. `saveFileToDisk` is not a listed option, but turns its shortcut off. */
const canvasActions = {
  export: false,
  loadScene: false,
  saveAsImage: false,
  saveFileToDisk: false,
  saveToActiveFile: false,
  toggleTheme: false,
} as const;

function Editor(props: Pick<ExcalidrawProps, "excalidrawAPI" | "onChange">) {
  const isDark = useSyncExternalStore(onSchemeChange, () => darkScheme.matches);
  return (
    <Excalidraw
      {...props}
      langCode={langCode}
      theme={isDark ? "dark" : "light"}
      UIOptions={{ canvasActions }}
      aiEnabled={false}
      validateEmbeddable={false}
    >
      <MainMenu>
        <MainMenu.DefaultItems.SearchMenu />
        <MainMenu.DefaultItems.Help />
        <MainMenu.DefaultItems.ClearCanvas />
        <MainMenu.Separator />
        <MainMenu.DefaultItems.ChangeCanvasBackground />
      </MainMenu>
    </Excalidraw>
  );
}

/**
 * Excalidraw hears key releases on the whole document: an arrow key rebinds the selected arrows, and a space can
 * clear the selection. Those typed elsewhere, as in the chat, stop short of it.
 */
function keepKeyFromEditor(event: KeyboardEvent): void {
  const isOutside =
    event.target instanceof Element && event.target !== document.body && !event.target.closest(".excalidraw");
  if (isOutside && (event.key === " " || event.key?.startsWith("Arrow"))) event.stopPropagation();
}

export interface MountedEditor {
  api: ExcalidrawImperativeAPI;
  /** The element that holds the editor. */
  host: HTMLElement;
  /** Aborted if Excalidraw fails while drawing. Its scene is empty from then on, and must not be saved. */
  crashed: AbortSignal;
  unmount(): void;
}

/** Shows an empty Excalidraw, and resolves once it takes a scene. */
export async function mountEditor(container: HTMLElement): Promise<MountedEditor> {
  const host = container.appendChild(document.createElement("div"));
  host.className = "canvas-surface";
  repairAria(host);
  const handle = Promise.withResolvers<ExcalidrawImperativeAPI>();
  const started = Promise.withResolvers<unknown>();
  const crash = new AbortController();
  const root = createRoot(host.appendChild(document.createElement("div")), {
    onUncaughtError(error) {
      crash.abort(cannotShow(error));
      host.textContent = crash.signal.reason.message;
      started.reject(crash.signal.reason);
    },
  });
  root.render(<Editor excalidrawAPI={handle.resolve} onChange={started.resolve} />);

  // The style panel opens on the first selection, which must not cause a request.
  const panelFonts = [400, 500, 600, 700].map((weight) => document.fonts.load(`${weight} 1em Assistant`));
  await Promise.all([started.promise, ...panelFonts]);
  const api = await handle.promise;

  const listeners = new AbortController();
  document.body.addEventListener("keyup", (event) => keepKeyFromEditor(event), listeners);
  // Excalidraw notices a new size, but not a new position, such as after the panel splits.
  host.addEventListener("pointerenter", () => api.refresh());
  host.addEventListener("drop", dropOnlyImages, { capture: true });
  return {
    api,
    host,
    crashed: crash.signal,
    unmount() {
      listeners.abort();
      host.remove();
      // The page may be in the middle of a render, during which React cannot unmount another root.
      queueMicrotask(() => root.unmount());
    },
  };
}
