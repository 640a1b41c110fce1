import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import encodeChunks from "png-chunks-encode";
import type { Plugin } from "vite";

type Point = [x: number, y: number];

/** A square with round corners, and on it white lines with round ends. */
interface Logo {
  side: number;
  cornerRadius: number;
  color: number[];
  lineWidth: number;
  lines: [Point, Point][];
}

interface Icon {
  pixels: number;
  /** A system that cuts its own shape from an icon wants a full square, and Android's status bar only the lines. */
  background: "rounded" | "square" | "none";
  /** The size of the lines, as against the logo's. */
  scale: number;
}

const icons: Record<string, Icon> = {
  "app-192": { pixels: 192, background: "rounded", scale: 1 },
  "app-512": { pixels: 512, background: "rounded", scale: 1 },
  "maskable-512": { pixels: 512, background: "square", scale: 0.8 },
  "apple-touch-180": { pixels: 180, background: "square", scale: 1 },
  "badge-96": { pixels: 96, background: "none", scale: 1.3 },
};

/** Draws the installed app's icons from the logo. iOS and Android's notifications take no SVG. */
export function appIcons(): Plugin {
  return {
    name: "app-icons",
    apply: "build",
    generateBundle() {
      const logo = readLogo(readFileSync(new URL("../src/ui/easel.svg", import.meta.url), "utf8"));
      for (const [name, icon] of Object.entries(icons)) {
        this.emitFile({ type: "asset", fileName: `icons/${name}.png`, source: toPng(draw(logo, icon), icon.pixels) });
      }
    },
  };
}

function readLogo(svg: string): Logo {
  const find = (pattern: RegExp) => {
    const found = pattern.exec(svg)?.[1];
    if (!found) throw new Error(`The icons cannot be drawn, since nothing in the logo matches ${pattern}.`);
    return found;
  };
  return {
    side: Number(find(/<rect width="(\d+)"/)),
    cornerRadius: Number(find(/ rx="([\d.]+)"/)),
    color: [...Buffer.from(find(/<rect [^>]*fill="#(\w{6})"/), "hex")],
    lineWidth: Number(find(/ stroke-width="([\d.]+)"/)),
    lines: linesOf(find(/<path d="([MLHVlhvz\d .-]+)"/)),
  };
}

function linesOf(path: string): Logo["lines"] {
  const lines: Logo["lines"] = [];
  let start: Point = [0, 0];
  let at = start;
  for (const [, command, numbers] of path.matchAll(/([a-z])([^a-z]*)/gi)) {
    const [a, b] = numbers.match(/-?[\d.]+/g)?.map(Number) ?? [];
    const [x, y] = at;
    const ends: Record<string, Point> = {
      M: [a, b],
      L: [a, b],
      H: [a, y],
      V: [x, a],
      l: [x + a, y + b],
      h: [x + a, y],
      v: [x, y + a],
      z: start,
    };
    if (command === "M") start = ends.M;
    else lines.push([at, ends[command]]);
    at = ends[command];
  }
  return lines;
}

/** Gives PNG's rows of red, green, blue and alpha. A pixel's distance from an edge says how much of it is covered. */
function draw({ side, cornerRadius, color, lineWidth, lines }: Logo, { pixels, background, scale }: Icon): Uint8Array {
  const rowLength = 1 + pixels * 4; // a row starts with its filter, which is none
  const rows = new Uint8Array(rowLength * pixels);
  const middle = side / 2;
  const coverage = (outside: number) => Math.min(1, Math.max(0, 0.5 - (outside * pixels) / side));
  for (let row = 0; row < pixels; row++) {
    for (let column = 0; column < pixels; column++) {
      const [x, y] = [column, row].map((at) => ((at + 0.5) * side) / pixels - middle);
      const point: Point = [x / scale + middle, y / scale + middle];
      const white = coverage((Math.min(...lines.map((line) => distance(point, line))) - lineWidth / 2) * scale);
      const pastCorner = Math.hypot(...[x, y].map((at) => Math.max(0, Math.abs(at) - middle + cornerRadius)));
      const alpha = { rounded: coverage(pastCorner - cornerRadius), square: 1, none: white }[background];
      const rgb = color.map((value) => (background === "none" ? 255 : value + (255 - value) * white));
      rows.set([...rgb, alpha * 255].map(Math.round), row * rowLength + 1 + column * 4);
    }
  }
  return rows;
}

function distance([x, y]: Point, [[x1, y1], [x2, y2]]: [Point, Point]): number {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = Math.min(1, Math.max(0, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - x1 - along * dx, y - y1 - along * dy);
}

function toPng(rows: Uint8Array, pixels: number): Uint8Array {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(pixels, 0);
  header.writeUInt32BE(pixels, 4);
  header.set([8, 6], 8); // eight bits for each of red, green, blue and alpha
  return encodeChunks([
    { name: "IHDR", data: header },
    { name: "IDAT", data: deflateSync(rows) },
    { name: "IEND", data: new Uint8Array() },
  ]);
}
