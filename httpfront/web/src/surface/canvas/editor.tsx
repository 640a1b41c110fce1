import { giveLatinKey } from "./latin-keys";
import "@excalidraw/excalidraw/index.css";
import "./canvas.css";
import { Excalidraw, Footer, MainMenu } from "@excalidraw/excalidraw";
import type { ExcalidrawImperativeAPI, ExcalidrawProps } from "@excalidraw/excalidraw/types";
import { ImageDown, Network } from "lucide-react";
import { createRoot } from "react-dom/client";
import { t } from "../../ui/i18n";
import { useTheme } from "../../ui/theme";
import { repairAria } from "./aria";
import { dropOnlyImages } from "./drop";
import type { PictureFormat } from "./embedded";
import { keepSvgIdsApart } from "./svg-ids";

export const cannotShow = (cause: unknown) =>
  new Error(t.canvas.cannotShow(cause instanceof Error ? cause.message : String(cause)));

/** The document saves the one file. `saveFileToDisk` is not a listed option, but turns its shortcut off. */
const canvasActions = {
  export: false,
  loadScene: false,
  saveAsImage: false,
  saveFileToDisk: false,
  saveToActiveFile: false,
  toggleTheme: false,
} as const;

/** What Easel's own buttons do. */
export interface Commands {
  tidy(): void;
  exportAs(format: PictureFormat): void;
}

function Editor({ commands, ...props }: Pick<ExcalidrawProps, "excalidrawAPI" | "onChange"> & { commands: Commands }) {
  const { dark } = useTheme();
  return (
    <Excalidraw
      {...props}
      langCode={t.canvas.excalidrawLanguage}
      theme={dark ? "dark" : "light"}
      UIOptions={{ canvasActions }}
      aiEnabled={false}
      validateEmbeddable={false}
    >
      <Footer>
        <button type="button" className="canvas-tidy" title={t.canvas.tidyHint} onClick={commands.tidy}>
          <Network size={16} aria-hidden /> {t.canvas.tidy}
        </button>
      </Footer>
      <MainMenu>
        <MainMenu.Item icon={<Network aria-hidden />} onSelect={commands.tidy}>
          {t.canvas.tidy}
        </MainMenu.Item>
        {(["svg", "png"] as const).map((format) => (
          <MainMenu.Item key={format} icon={<ImageDown aria-hidden />} onSelect={() => commands.exportAs(format)}>
            {t.canvas.exportAs(format.toUpperCase())}
          </MainMenu.Item>
        ))}
        <MainMenu.Separator />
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
 * clear the selection. Keys typed elsewhere, as in the chat, are stopped before they reach it.
 */
function keepKeyFromEditor(event: KeyboardEvent): void {
  const isOutside =
    event.target instanceof Element && event.target !== document.body && !event.target.closest(".excalidraw");
  if (isOutside && (event.key === " " || event.key?.startsWith("Arrow"))) event.stopPropagation();
}

export interface MountedEditor {
  api: ExcalidrawImperativeAPI;
  /** The element that holds the editor. */
  /** The element around Excalidraw, which also holds Easel's marks. */
  wrapper: HTMLElement;
  /** Aborted if Excalidraw fails while drawing. Its scene is empty from then on, and must not be saved. */
  crashed: AbortSignal;
  unmount(): void;
}

/** Shows an empty Excalidraw, and resolves once it takes a scene. */
export async function mountEditor(container: HTMLElement, commands: Commands): Promise<MountedEditor> {
  const wrapper = container.appendChild(document.createElement("div"));
  wrapper.className = "canvas-surface";
  repairAria(wrapper);
  keepSvgIdsApart(wrapper);
  const handle = Promise.withResolvers<ExcalidrawImperativeAPI>();
  const started = Promise.withResolvers<unknown>();
  const crash = new AbortController();
  const root = createRoot(wrapper.appendChild(document.createElement("div")), {
    onUncaughtError(error) {
      crash.abort(cannotShow(error));
      wrapper.textContent = crash.signal.reason.message;
      started.reject(crash.signal.reason);
    },
  });
  root.render(<Editor commands={commands} excalidrawAPI={handle.resolve} onChange={started.resolve} />);

  // The style panel opens on the first selection, which must not cause a request.
  const panelFonts = [400, 500, 600, 700].map((weight) => document.fonts.load(`${weight} 1em Assistant`));
  await Promise.all([started.promise, ...panelFonts]);
  const api = await handle.promise;

  const listeners = new AbortController();
  document.body.addEventListener("keyup", (event) => keepKeyFromEditor(event), listeners);
  wrapper.addEventListener("keydown", giveLatinKey, { capture: true });
  // Excalidraw notices a new size, but not a new position, such as after the panel splits.
  wrapper.addEventListener("pointerenter", () => api.refresh());
  wrapper.addEventListener("drop", dropOnlyImages, { capture: true });
  return {
    api,
    wrapper,
    crashed: crash.signal,
    unmount() {
      listeners.abort();
      wrapper.remove();
      // The page may be in the middle of a render, during which React cannot unmount another root.
      queueMicrotask(() => root.unmount());
    },
  };
}
