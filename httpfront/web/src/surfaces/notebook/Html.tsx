import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { sanitize } from "./sanitize";

/** Shows `fallback` if nothing of the HTML is safe to show. */
export function Html({ html, fallback }: { html: string; fallback?: ReactNode }) {
  const host = useRef<HTMLDivElement>(null);
  const fragment = useMemo(() => sanitize(html), [html]);
  useLayoutEffect(() => {
    if (fragment) host.current?.replaceChildren(fragment.cloneNode(true));
  }, [fragment]);
  // A wide table scrolls, which takes a place in the tab order.
  return fragment ? (
    <div className="markdown notebook-html" ref={host} tabIndex={fragment.querySelector("table") ? 0 : undefined} />
  ) : (
    fallback
  );
}
