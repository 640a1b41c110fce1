import Anser from "anser";
import { type CSSProperties, memo } from "react";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are terminal controls
const titleOrLink = /\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g;

/** Terminal output as coloured text. It is inline: put it in a `<pre>`. */
export const Ansi = memo(function Ansi({ text }: { text: string }) {
  const lines = text.replace(titleOrLink, "").split("\n").map(lastOverwrite);
  return Anser.ansiToJson(lines.join("\n"), { remove_empty: true }).map((run, at) => (
    <span key={at} style={styleOf(run)}>
      {run.content}
    </span>
  ));
});

/** A progress bar redraws its line after each carriage return. */
function lastOverwrite(line: string): string {
  return line.split("\r").findLast(Boolean) ?? "";
}

function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    color: fg ? legible(`rgb(${fg})`) : undefined,
    background: bg ? `rgb(${bg.replaceAll(",", " ")} / 15%)` : undefined,
    fontWeight: decorations.includes("bold") ? 600 : undefined,
    fontStyle: decorations.includes("italic") ? "italic" : undefined,
    textDecoration: decorations.includes("underline") ? "underline" : undefined,
  };
}

/** Programs choose colours for a background that they cannot know. Keep the hue, and bound the lightness. */
function legible(color: string): string {
  return `light-dark(oklch(from ${color} min(l, 0.46) min(c, 0.15) h), oklch(from ${color} max(l, 0.78) min(c, 0.15) h))`;
}
