import type { DrawCellCallback } from "@glideapps/glide-data-grid";
import type { Palette } from "./palette";
import type { Range } from "./range";
import { fileRow, type Layout } from "./selection";

export interface CellMark {
  number: number;
  sent?: boolean;
  ranges: Range[];
}

/** Tints the cells of each note, and draws its number in the first. It looks like `.note-badge`. */
export function drawNoteMarks(marks: CellMark[], layout: Layout, colours: Palette["note"]): DrawCellCallback {
  return ({ ctx, rect, col, row: viewRow, theme }, drawContent) => {
    drawContent();
    const row = fileRow(layout, viewRow);
    const covers = ({ top, left, bottom, right }: Range) => row >= top && row < bottom && col >= left && col < right;
    const here = marks.filter(({ ranges }) => ranges.some(covers));
    if (here.length === 0) return;
    ctx.save();
    ctx.fillStyle = colours.tint;
    ctx.fillRect(rect.x, rect.y, rect.width, rect.height);
    ctx.font = `600 10px ${theme.fontFamily}`;
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    let edge = rect.x + rect.width;
    for (const { number, sent } of here
      .filter(({ ranges }) => ranges[0]?.top === row && ranges[0].left === col)
      .reverse()) {
      const width = Math.max(16, ctx.measureText(String(number)).width + 8);
      edge -= width + 3;
      [ctx.fillStyle, ctx.strokeStyle, ctx.lineWidth] = [sent ? theme.bgCell : colours.badge, colours.badge, 1.5];
      ctx.beginPath();
      ctx.roundRect(edge, rect.y + rect.height / 2 - 8, width, 16, 8);
      ctx.fill();
      ctx.stroke();
      ctx.fillStyle = sent ? theme.textDark : colours.text;
      ctx.fillText(String(number), edge + width / 2, rect.y + rect.height / 2 + 0.5);
    }
    ctx.restore();
  };
}
