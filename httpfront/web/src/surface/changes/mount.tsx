import { parseChangesAddress } from "../../ui/diff/address";
import type { SurfaceBridge, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { ChangesView } from "./ChangesView";
import { Changes } from "./changes";
import { Comparisons } from "./comparisons";
import { followNewestTurn, wasFollowedTo } from "./following";
import { ChangesRoutes } from "./routes";
import { differencesOf, revisionsOf, selectionOfDifferences, selectionOfSpans, spansOf } from "./selection";
import "../kit/tools.css";
import "./changes.css";

export async function mountChanges(container: HTMLElement, path: string, bridge: SurfaceBridge): Promise<SurfaceView> {
  const address = parseChangesAddress(path);
  if (!address) throw new Error(`${path} names no changes`);
  const routes = new ChangesRoutes(bridge.request, address);
  const changes = new Changes(routes, new Comparisons(routes, bridge.sourceOf), await routes.load());
  const [first] = changes.get().review.files; // its versions can be on their way while the list is drawn
  if (first && changes.comparisons.isChosen(first)) void changes.comparisons.load(first);
  if (!wasFollowedTo(path)) changes.look();
  const stopFollowing = followNewestTurn(changes, path, bridge);

  let published = changes.get();
  const stopPublishing = changes.subscribe(() => {
    const { selected, differences } = changes.get();
    if (selected === published.selected && differences === published.differences) return;
    published = changes.get();
    const selection = differences
      ? selectionOfDifferences(changes, path, differences)
      : selectionOfSpans(changes, path, selected);
    bridge.publish("changes", selection, path);
  });

  // The page shows that the connection is lost, and its return brings another refresh.
  const refresh = () => void changes.refresh().catch(() => {});
  const stopListening = bridge.subscribe(({ type, properties }) => {
    const isOwn = type === "easel.changes" && properties.sessionID === address.session;
    // Whoever writes a file, or runs a command, may change what is uncommitted.
    const isAnybodys =
      address.extent === "uncommitted" && ["easel.changes", "easel.file", "session.idle"].includes(type);
    if (type === "server.connected" || isOwn || isAnybodys) refresh();
  });
  addEventListener("focus", refresh); // the user may have edited the files elsewhere

  const view: SurfaceView = {
    read({ ids, offset, limit }) {
      const summaries = changes.get().files.map(({ info }) => ({ id: info.file, type: info.status }));
      const rowsOf = (id: string) => selectionOfSpans(changes, path, spansOf(changes, [id]))?.elements ?? [];
      const rows = ids ? ids.flatMap(rowsOf) : summaries;
      return { elements: rows.slice(offset, offset + limit), total: rows.length };
    },
    async focus(ids) {
      const differences = differencesOf(changes, ids);
      if (differences) return (await changes.reveal(differences)) ? ids : [];
      changes.select(spansOf(changes, ids), true);
      return ids.filter((id) => spansOf(changes, [id]).length > 0);
    },
    anchor: (selection) => revisionsOf(changes, selection),
    relocate: (selection, anchor) => (revisionsOf(changes, selection) === anchor ? selection : null),
    markNotes: (marks) => changes.markNotes(marks),
    unmount() {
      stopFollowing();
      stopPublishing();
      stopListening();
      removeEventListener("focus", refresh);
      bridge.publish("changes", null, path);
    },
  };
  return rendered(view, container, <ChangesView changes={changes} path={path} bridge={bridge} />);
}
