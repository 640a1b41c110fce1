import { Maximize, Scan } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useRef, useState, useSyncExternalStore } from "react";
import { formatBytes } from "../../ui/format";
import { t } from "../../ui/i18n";
import { shortcutOf } from "../../ui/shortcuts";
import type { Region } from "../kit/picture";
import { Tool } from "../kit/Tools";
import type { Regions } from "./regions";

/** A shorter drag, in pixels on screen, is a click, which clears the selection. */
const minDrag = 4;

export function ImageView({ regions, name, size }: { regions: Regions; name: string; size: number }) {
  const { selected, notes } = useSyncExternalStore(regions.subscribe, regions.get);
  const [actualSize, setActualSize] = useState(false);
  const pressed = useRef<{ clientX: number; clientY: number }>(undefined);
  const { whole } = regions;

  function drag(event: PointerEvent) {
    const from = pressed.current;
    if (!from) return;
    if (Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) < minDrag)
      return regions.select(undefined);
    const shown = event.currentTarget.getBoundingClientRect();
    const [x, width] = extent([from.clientX, event.clientX], shown.left, shown.width, whole.width);
    const [y, height] = extent([from.clientY, event.clientY], shown.top, shown.height, whole.height);
    regions.select(width > 0 && height > 0 ? { x, y, width, height } : undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") regions.select(undefined);
    if (shortcutOf(event) !== "Ctrl+A") return;
    event.preventDefault();
    regions.select({ ...whole });
  }

  const place = ({ x, y, width, height }: Region) => ({
    left: `${(100 * x) / whole.width}%`,
    top: `${(100 * y) / whole.height}%`,
    width: `${(100 * width) / whole.width}%`,
    height: `${(100 * height) / whole.height}%`,
  });

  return (
    <div className="editing-surface">
      <div className="editing-bar">
        <Tool icon={Scan} label={t.image.selectAll} onClick={() => regions.select({ ...whole })} />
        <Tool
          icon={Maximize}
          label={t.image.actualSize}
          pressed={actualSize}
          onClick={() => setActualSize(!actualSize)}
        />
        <span className="grow clip">{t.image.hint}</span>
        {`${t.image.region(whole.width, whole.height)} · ${formatBytes(size)}`}
      </div>
      <section
        className="image-stage"
        aria-label={t.common.image}
        tabIndex={0}
        data-actual-size={actualSize}
        onKeyDown={onKeyDown}
      >
        <div
          className="image-frame"
          onPointerDown={(event) => {
            if (event.button !== 0) return;
            event.currentTarget.setPointerCapture(event.pointerId);
            pressed.current = event;
            drag(event);
          }}
          onPointerMove={drag}
          onLostPointerCapture={() => (pressed.current = undefined)}
        >
          <img src={regions.image.src} alt={name} draggable={false} />
          {notes.flatMap(({ number, elementIds, sent }, at) =>
            elementIds
              .flatMap((id) => regions.parse(id))
              .map((region) => (
                <div key={at} className="image-note note-tint" style={place(region)}>
                  <span className="note-badge" data-sent={sent}>
                    {number}
                  </span>
                </div>
              )),
          )}
          {selected && <div className="image-selection" style={place(selected)} />}
        </div>
      </section>
    </div>
  );
}

/** Turns two positions on screen into a start and a length in the image's pixels. */
function extent(ends: number[], origin: number, shown: number, natural: number): [start: number, length: number] {
  const pixels = ends.map((end) => Math.round(Math.min(Math.max((end - origin) / shown, 0), 1) * natural));
  return [Math.min(...pixels), Math.max(...pixels) - Math.min(...pixels)];
}
