import type { Theme } from "@glideapps/glide-data-grid";
import { useMemo } from "react";
import { useTheme } from "../../ui/theme";
import "../../ui/note-marks.css";

export interface Palette {
  grid: Partial<Theme>;
  header: Partial<Theme>;
  beyond: Partial<Theme>;
  flash: Partial<Theme>;
  muted: Partial<Theme>;
  note: { badge: string; text: string; tint: string };
}

/** The page's colours as plain values, since a canvas cannot use CSS variables. Follows light and dark. */
export function usePalette(): Palette {
  const { dark } = useTheme();
  return useMemo(readPalette, [dark]);
}

function readPalette(): Palette {
  const probe = document.body.appendChild(document.createElement("span"));
  const colour = (name: string) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const palette = {
    grid: {
      accentColor: colour("accent"),
      accentFg: colour("on-accent"),
      accentLight: colour("accent").replace(")", ", 0.14)").replace("rgb(", "rgba("),
      textDark: colour("text"),
      textMedium: colour("text-muted"),
      textLight: colour("text-muted"),
      textHeader: colour("text-muted"),
      textHeaderSelected: colour("on-accent"),
      bgCell: colour("bg"),
      bgHeader: colour("bg-subtle"),
      bgHeaderHasFocus: colour("bg-hover"),
      bgHeaderHovered: colour("bg-hover"),
      borderColor: colour("border"),
      fontFamily: getComputedStyle(probe).getPropertyValue("--font"),
      headerFontStyle: "600 12px",
      markerFontStyle: "11px",
    },
    header: { baseFontStyle: "600 13px" },
    beyond: { bgCell: colour("bg-subtle") },
    flash: { bgCell: colour("warning-subtle") },
    muted: { textDark: colour("text-muted") },
    note: { badge: colour("note"), text: colour("on-note"), tint: colour("note-tint") },
  };
  probe.remove();
  return palette;
}
