import { Maximize, Scan } from "lucide-react";
import { type KeyboardEvent, useState, useSyncExternalStore } from "react";
import { formatBytes } from "../../ui/format";
import { t } from "../../ui/i18n";
import { shortcutOf } from "../../ui/shortcuts";
import { RegionMarks } from "../kit/RegionMarks";
import { Tool } from "../kit/Tools";
import { useRegionDrag } from "../kit/useRegionDrag";
import type { Regions } from "./regions";

export function ImageView({ regions, name, size }: { regions: Regions; name: string; size: number }) {
  const { selected, notes } = useSyncExternalStore(regions.subscribe, regions.get);
  const [actualSize, setActualSize] = useState(false);
  const { whole } = regions;
  const drag = useRegionDrag({ whole, onDrag: (region) => regions.select(region) });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") regions.select(undefined);
    if (shortcutOf(event) !== "Ctrl+A") return;
    event.preventDefault();
    regions.select({ ...whole });
  }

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
        <div className="image-frame" {...drag}>
          <img src={regions.image.src} alt={name} draggable={false} />
          <RegionMarks whole={whole} selected={selected} notes={notes} regionOf={(id) => regions.parse(id)[0]} />
        </div>
      </section>
    </div>
  );
}
