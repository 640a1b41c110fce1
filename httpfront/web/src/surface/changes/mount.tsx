import { parseChangesAddress } from "../../ui/diff/address";
import { describeSpans, parseSpan, type Span } from "../../ui/diff/pointing";
import type { SurfaceBridge, SurfaceSelection, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { ChangesView } from "./ChangesView";
import { Changes } from "./changes";
import { ChangesRoutes } from "./routes";
import "../kit/tools.css";
import "./changes.css";

export async function mountChanges(container: HTMLElement, path: string, bridge: SurfaceBridge): Promise<SurfaceView> {
  const address = parseChangesAddress(path);
  if (!address) throw new Error(`${path} names no changes`);
  const routes = new ChangesRoutes(bridge, address);
  const changes = new Changes(routes, ...(await Promise.all([routes.review(), routes.redoable()])));

  function selectionOf(spans: Span[]): SurfaceSelection | null {
    const diff = spans[0] && changes.fileAt(spans[0].file);
    if (!diff) return null;
    const { display, file, ...selection } = describeSpans(spans, diff.runs);
    return { ...selection, resource: { path, display, file } };
  }

  /** With whole paths, and without those of files that are no longer listed. */
  const spansOf = (ids: string[]): Span[] =>
    ids.flatMap(parseSpan).flatMap((span) => {
      const file = changes.fileAt(span.file)?.path;
      return file === undefined ? [] : { ...span, file };
    });

  /** The lines of a diff are the same for as long as the sides that they are on. */
  const revisionsOf = ({ elements }: SurfaceSelection) =>
    spansOf(elements.map(({ id }) => id))
      .map(({ file, side }) => changes.fileAt(file)?.info[side === "old" ? "before" : "after"]?.revision)
      .join();

  let published = changes.get().selected;
  const stopPublishing = changes.subscribe(() => {
    if (changes.get().selected === published) return;
    published = changes.get().selected;
    bridge.publish("changes", selectionOf(published), path);
  });

  // The page shows that the connection is lost, and its return brings another refresh.
  const refresh = () => void changes.refresh().catch(() => {});
  const stopListening = bridge.subscribe(({ type, properties }) => {
    if (type === "server.connected" || (type === "easel.changes" && properties.sessionID === address.session))
      refresh();
  });
  addEventListener("focus", refresh); // the user may have edited the files elsewhere

  const view: SurfaceView = {
    read({ ids, offset, limit }) {
      const summaries = changes.get().files.map(({ info }) => ({ id: info.file, type: info.status }));
      const rows = ids ? spansOf(ids).flatMap((span) => selectionOf([span])?.elements ?? []) : summaries;
      return { elements: rows.slice(offset, offset + limit), total: rows.length };
    },
    focus(ids) {
      changes.select(spansOf(ids), true);
      return ids.filter((id) => spansOf([id]).length > 0);
    },
    anchor: revisionsOf,
    relocate: (selection, anchor) => (revisionsOf(selection) === anchor ? selection : null),
    markNotes: (marks) => changes.markNotes(marks),
    unmount() {
      stopPublishing();
      stopListening();
      removeEventListener("focus", refresh);
      bridge.publish("changes", null, path);
    },
  };
  return rendered(view, container, <ChangesView changes={changes} open={bridge.open} />);
}
