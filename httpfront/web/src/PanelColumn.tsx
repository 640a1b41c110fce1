import { ArrowLeft } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useAddress } from "./state/address";
import { useBackCloses } from "./state/back";
import { usePhone } from "./ui/device";
import { IconButton } from "./ui/IconButton";
import { t } from "./ui/i18n";
import { SurfacePanel, usePanel } from "./workbench";

const ReplyStatus = lazy(() => import("./chat/ReplyStatus"));

/** In percent of the window's width. */
const [narrowest, widest, step] = [20, 75, 2];
const useWidth = create<{ width: number }>()(persist(() => ({ width: 48 }), { name: "easel.panel-width" }));

function resize(width: number): void {
  useWidth.setState({ width: Math.min(Math.max(width, narrowest), widest) });
}

/** The surfaces' column: resizable beside the chat, and in its place on a phone. */
export function PanelColumn() {
  const { open, setOpen } = usePanel();
  const { width } = useWidth();
  const coversChat = usePhone() && open;
  const close = () => setOpen(false);
  useBackCloses(coversChat, close);
  // A link to a session or a message leads to the conversation.
  useEffect(() => (coversChat ? useAddress.subscribe(() => setOpen(false)) : undefined), [coversChat, setOpen]);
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
      {coversChat && <IconButton icon={ArrowLeft} label={t.panel.backToChat} className="panel-back" onClick={close} />}
      <div className="panel-content">
        <SurfacePanel />
      </div>
      <Suspense>{coversChat && <ReplyStatus onShow={close} />}</Suspense>
    </aside>
  );
}
