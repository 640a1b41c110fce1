/** Cells of the file, counted from 0. `bottom` and `right` lie just outside. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export const overlaps = (a: Range, b: Range): boolean =>
  a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right;
