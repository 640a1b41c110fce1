import type { LucideIcon } from "lucide-react";

/** A row of the palette. */
export interface Entry {
  /** Unique within its group. */
  key: string;
  icon: LucideIcon;
  label: string;
  detail?: string;
  /** Stands at the end of the row, as a time does. */
  aside?: string;
  /** Its shortcut. */
  keys?: string;
  /** What it is also found by. */
  words?: string;
  run(): unknown;
}

/** The sidebar or the panel. */
export interface Toggle {
  open: boolean;
  setOpen(open: boolean): void;
}

/** Where a number of steps, up or down, lead in a list that wraps around. */
export const wrapped = (steps: number, count: number) => ((steps % count) + count) % count;
