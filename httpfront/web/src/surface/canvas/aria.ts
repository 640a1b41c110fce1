import { t } from "../../ui/i18n";

/** For each of Excalidraw's controls that misleads a screen reader, the attributes to set or, if null, remove. */
const repairs: [selector: string, attributes: Record<string, string | null>][] = [
  [".main-menu-trigger", { "aria-label": t.canvas.menu }],
  // These are parts of the style panel, not dialogs.
  [".color-picker-container, .FontPicker__container", { role: "group", "aria-modal": null }],
  ['div[type="button"][aria-haspopup]', { "aria-controls": null, "aria-expanded": null, "aria-haspopup": null }],
  // Its label hides the zoom that it shows; its title stays.
  [".reset-zoom-button", { "aria-label": null }],
];

/** Keeps the editor's controls properly labelled as they come and go, until `wrapper` is dropped. */
export function repairAria(wrapper: HTMLElement): void {
  const repair = () => {
    for (const [selector, attributes] of repairs) {
      for (const control of wrapper.querySelectorAll(selector)) {
        for (const [name, value] of Object.entries(attributes)) {
          if (value === null) control.removeAttribute(name);
          else control.setAttribute(name, value);
        }
      }
    }
  };
  new MutationObserver(repair).observe(wrapper, { childList: true, subtree: true });
}
