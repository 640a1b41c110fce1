/** The page in a test of the picker, and what the picker has reported about it. */

import { afterEach } from "vitest";
import type { PickerEvents, Report } from "../protocol";

export const reports: Report[] = [];

export const reported = <E extends keyof PickerEvents>(event: E) =>
  reports.flatMap((report) => ("event" in report && report.event === event ? [report.detail as PickerEvents[E]] : []));

export function show(html: string): void {
  document.body.innerHTML = html;
  // In a browser, a form's fields hide its own properties of the same name.
  for (const field of document.querySelectorAll<HTMLInputElement>("form [name]")) {
    Object.defineProperty(field.form, field.name, { value: field, configurable: true });
  }
}

export const all = (selector: string) => [...document.querySelectorAll<HTMLInputElement>(selector)];

export function one(selector: string): HTMLInputElement {
  const [only, ...others] = all(selector);
  if (!only || others.length > 0) throw new Error(`${selector} does not match one element`);
  return only;
}

afterEach(() => {
  reports.length = 0;
});
