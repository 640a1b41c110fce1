import Anser from "anser";
import type { CSSProperties } from "react";
import { WithPaths } from "./markdown/links";

/** Text with the escapes that set a terminal's colours and styles. */
export default function StyledText({ text, links = true }: { text: string; links?: boolean }) {
  return Anser.ansiToJson(text, { remove_empty: true }).map((run, at) => (
    <span key={at} style={styleOf(run)}>
      {links ? <WithPaths text={run.content} inCode /> : run.content}
    </span>
  ));
}

const decorationLines: Record<string, string> = { underline: "underline", strikethrough: "line-through" };

/** Anser swaps the colours of inverse text, and does not declare the field by which it says so. */
function coloursOf({ fg, bg, isInverted }: Anser.AnserJsonEntry & { isInverted?: boolean }): CSSProperties {
  if (isInverted) return { color: "var(--bg)", background: legible(`rgb(${bg})`) };
  return {
    color: fg ? legible(`rgb(${fg})`) : undefined,
    background: bg ? `rgb(${bg.replaceAll(",", " ")} / 15%)` : undefined,
  };
}

function styleOf(run: Anser.AnserJsonEntry): CSSProperties {
  const { decorations } = run;
  return {
    ...coloursOf(run),
    fontWeight: decorations.includes("bold") ? 600 : undefined,
    fontStyle: decorations.includes("italic") ? "italic" : undefined,
    textDecorationLine: decorations.flatMap((name) => decorationLines[name] ?? []).join(" ") || undefined,
    opacity: decorations.includes("dim") ? 0.75 : undefined,
  };
}

/** Programs choose colours for a background that they cannot know. Keep the hue, and bound the lightness. */
function legible(color: string): string {
  return `light-dark(oklch(from ${color} min(l, 0.46) min(c, 0.15) h), oklch(from ${color} max(l, 0.78) min(c, 0.15) h))`;
}
