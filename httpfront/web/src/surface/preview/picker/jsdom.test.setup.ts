/** What the picker needs of a browser and jsdom lacks. Import it first. scripts/e2e tests real layout and input. */

import { reports } from "./page.test.setup";

const lineage = (element: Element | null): Element[] => (element ? [element, ...lineage(element.parentElement)] : []);

Element.prototype.checkVisibility = function (this: Element, options) {
  if (options?.visibilityProperty && getComputedStyle(this).visibility === "hidden") return false;
  return this.isConnected && lineage(this).every((each) => getComputedStyle(each).display !== "none");
};
Element.prototype.getBoundingClientRect = function (this: Element) {
  return this.checkVisibility() ? new DOMRect(0, 0, 100, 20) : new DOMRect();
};
Element.prototype.scrollIntoView = () => {};
HTMLElement.prototype.showPopover = () => {};
Object.defineProperty(HTMLElement.prototype, "innerText", {
  get(this: HTMLElement) {
    return this.textContent;
  },
});

Object.assign(globalThis, {
  __easelReport: (json: string) => reports.push(JSON.parse(json)),
  PerformanceObserver: class {
    observe() {}
    disconnect() {}
  },
});
