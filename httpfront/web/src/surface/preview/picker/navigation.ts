import type { PageInfo, PickerMethods } from "../protocol";
import { report } from "./report";

/** Unlike `history`, it covers only this frame, so going back cannot move Easel's own page. */
const { navigation } = window as { navigation?: { canGoBack: boolean; back(): unknown } };

let target = "";

export const address = () => location.pathname + location.search + location.hash;

const pageInfo = (): PageInfo => ({ address: address(), canGoBack: navigation?.canGoBack ?? false });

export function setTarget(origin: string): void {
  target = origin;
}

export const go: PickerMethods["go"] = (to) => {
  if (to === "back") navigation?.back();
  else if (to === "reload") location.reload();
  else location.assign(location.origin + to.address);
};

export function watchNavigation(): void {
  report("loaded", pageInfo());
  addEventListener("pagehide", () => report("leaving", null));
  addEventListener("pageshow", ({ persisted }) => persisted && report("loaded", pageInfo()));
  const moved = () => report("moved", pageInfo());
  for (const type of ["popstate", "hashchange"]) addEventListener(type, moved);
  for (const name of ["pushState", "replaceState"] as const) {
    const original = history[name];
    history[name] = function (...args) {
      original.apply(this, args);
      moved();
    };
  }
  addEventListener("click", followLink);
}

/** A link to the server's own address stays in the preview. One to another site, which a frame cannot show, opens a tab. */
function followLink(event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!link || event.defaultPrevented || !/^https?:/.test(link.href) || link.target === "_blank" || link.download)
    return;
  const isOwn = link.origin === location.origin || link.origin === target;
  if (link.origin === location.origin && !["_top", "_parent"].includes(link.target)) return;
  event.preventDefault();
  if (isOwn) go({ address: link.pathname + link.search + link.hash });
  else open(link.href, "_blank", "noopener");
}
