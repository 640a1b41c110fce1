import type { PageInfo, PickerMethods } from "../protocol";
import { address, isNeighbour, needOwnOrigin, throughPreview } from "./origin";
import { report } from "./report";

/** Unlike `history`, it covers only this frame, so going back cannot move Easel's own page. */
const { navigation } = window as { navigation?: { canGoBack: boolean; back(): unknown } };

const pageInfo = (): PageInfo => ({ address: address(), canGoBack: navigation?.canGoBack ?? false });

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

/**
 * A link to the server's own address stays in the preview. One to another server on this machine, as to log in, needs
 * the app's own origin. One to another site, which a frame cannot show, opens a tab.
 */
function followLink(event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!link || event.defaultPrevented || !/^https?:/.test(link.href) || link.target === "_blank" || link.download)
    return;
  const isOwn = throughPreview(link.href).startsWith(`${location.origin}/`);
  if (link.origin === location.origin && !["_top", "_parent"].includes(link.target)) return;
  event.preventDefault();
  if (isOwn) go({ address: link.pathname + link.search + link.hash });
  else if (isNeighbour(new URL(link.href))) needOwnOrigin();
  else open(link.href, "_blank", "noopener");
}
