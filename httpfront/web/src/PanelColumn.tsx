import { ArrowLeft } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { t } from "./ui/i18n";
import { SurfacePanel, usePanel } from "./workbench";

/** In percent of the window's width. */
const [narrowest, widest, step] = [20, 75, 2];
const useWidth = create<{ width: number }>()(persist(() => ({ width: 48 }), { name: "easel.panel-width" }));

function resize(width: number): void {
  useWidth.setState({ width: Math.min(Math.max(width, narrowest), widest) });
}

/** The surfaces' column: resizable beside the chat, and above it on a phone. */
export function PanelColumn() {
  const { open, setOpen } = usePanel();
  const { width } = useWidth();
  return (
    <aside
      className="panel-column"
      aria-label={t.panel.title}
      hidden={!open}
      inert={!open}
      style={{ flexBasis: `${width}%` }}
    >
      <hr
        className="panel-handle"
        tabIndex={0}
        aria-label={t.panel.width}
        aria-orientation="vertical"
        aria-valuemin={narrowest}
        aria-valuemax={widest}
        aria-valuenow={Math.round(width)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          if (currentTarget.hasPointerCapture(pointerId)) resize(100 * (1 - clientX / innerWidth));
        }}
        onKeyDown={({ key }) => {
          if (key === "ArrowLeft") resize(width + step);
          if (key === "ArrowRight") resize(width - step);
        }}
      />
      <button type="button" className="plain panel-back" onClick={() => setOpen(false)}>
        <ArrowLeft size={16} /> {t.panel.backToChat}
      </button>
      <div className="panel-content">
        <SurfacePanel />
      </div>
    </aside>
  );
}
