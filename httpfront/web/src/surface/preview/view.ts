import { t } from "../../ui/i18n";
import type { ElementImage, NoteMark, SurfaceSelection, SurfaceView } from "../contract";
import { preview as brief, fileName } from "../kit/excerpt";
import { describe, describeProblems, pictureOf, problemText, within } from "./describe";
import type { Preview } from "./preview";
import type { Anchor, Picked, Problem } from "./protocol";
import { findAgain, outcomeOf } from "./revisit";
import { findSourcesAhead } from "./sources";
import * as untrusted from "./untrusted";

/** How long a selection waits for its details, which an app that is stuck never gives. */
const prepareMs = {
  urgent: { sources: 300, pictures: 450, all: 500 },
  usual: { sources: 4000, pictures: 4500, all: 5000 },
};
/** After this, the picture that was drawn at the pick will do. */
const redrawMs = 400;
const maxPictures = 4;
/** The id of a problem in a selection. No selector starts so. */
const problemId = "!problem";

type Publish = (selection: SurfaceSelection | null) => void;

function nameOf({ target, document }: Preview): string {
  return target ? document.path.replace(/^\w+:\/\/|\/$/g, "") : fileName(document.path);
}

function selectionOf(preview: Preview, picked: Picked[], place: string): SurfaceSelection {
  const [{ tag = "", text = "" } = {}] = picked.map(({ anchor }) => anchor);
  const what = picked.length === 1 ? `${tag} ${brief(text).slice(0, 30)}`.trim() : "";
  return {
    resource: { path: preview.document.path, display: `${nameOf(preview)} ${what}`.trim(), place },
    elements: picked.map(({ id, anchor }) => ({ id, type: "element", tag: anchor.tag, text: brief(anchor.text) })),
    summary: what || undefined,
  };
}

export function problemSelection(preview: Preview, problem: Problem): SurfaceSelection {
  const summary = t.preview.kinds[problem.kind];
  return {
    resource: { path: preview.document.path, display: `${nameOf(preview)} ${summary}` },
    elements: [{ id: problemId, type: problem.kind, text: problemText(preview, problem) }],
    summary,
    facts: [`The page is ${JSON.stringify(preview.shown())}`],
  };
}

/** The preview as the bridge sees it. */
export function previewView(preview: Preview, publish: Publish): SurfaceView {
  /** Of each element that was selected or noted, by its page and id. */
  const anchors = new Map<string, Anchor>();
  const anchorOf = (id: string, place = preview.shown()) => anchors.get(`${place} ${id}`);
  const remember = (picked: Picked[], place: string) => {
    for (const { id, anchor } of picked) anchors.set(`${place} ${id}`, anchor);
  };
  /** Drawn as an element is picked, for when there is no time to draw it again. */
  let pictures = new Map<string, Promise<ElementImage>>();
  let notes: NoteMark[] = [];
  const showNotes = () => {
    const marks = notes.map(({ number, elementIds }) => ({
      number,
      anchors: elementIds.flatMap((id) => anchorOf(id) ?? []),
    }));
    if (preview.get().hasPicker) preview.tell("mark", marks);
  };
  /** Whether the elements of a selection or note can be asked about. */
  const isShown = ({ resource }: SurfaceSelection) => preview.get().hasPicker && resource.place === preview.shown();

  let before = preview.get();
  const stopPublishing = preview.subscribe(() => {
    const [old, { selection, loads, address }] = [before, preview.get()];
    before = preview.get();
    if (loads !== old.loads || address !== old.address) showNotes();
    if (selection === old.selection) return;
    // A click on what was selected already is a new selection.
    if (!selection?.followed) publish(null);
    if (!selection) return;
    const { picked, followed } = selection;
    remember(picked, preview.shown());
    publish({ ...selectionOf(preview, picked, preview.shown()), followed });
    if (followed) return;
    // The panel hears of no click in a frame, and would not know that the user is at work here.
    preview.element.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    pictures = new Map(picked.slice(0, maxPictures).map(({ id }) => [id, pictureOf(preview, id)]));
    for (const picture of pictures.values()) picture.catch(() => {}); // the row goes without it
  });

  const stopFindingSources = findSourcesAhead(preview);

  async function freshPicture(id: string): Promise<ElementImage> {
    const [earlier, fresh] = [pictures.get(id), pictureOf(preview, id)];
    return (await within(redrawMs, fresh)) ?? Promise.any(earlier ? [fresh, earlier] : [fresh]);
  }

  return {
    // Its own file is watched like the others that the page uses.
    reload: () => preview.refresh(),
    hasPicture: isShown,
    async prepare(selection, _paging, urgent) {
      if (!isShown(selection)) return selection;
      const limits = urgent ? prepareMs.urgent : prepareMs.usual;
      const ids = selection.elements.map(({ id }) => id);
      const [described, ...images] = await Promise.all([
        within(limits.all, describe(preview, { ids, offset: 0, limit: ids.length, sourceMs: limits.sources })),
        ...ids.slice(0, maxPictures).map((id) => within(limits.pictures, freshPicture(id))),
      ]);
      const elements = described?.elements.length ? described.elements : selection.elements;
      const facts = [
        ...(described?.facts ?? []),
        "Edit its source with the ordinary tools, and check the result with surface_read.",
      ];
      return {
        ...selection,
        elements,
        images: images.flatMap((image) => image ?? []),
        facts,
        sourceLines: described?.sourceLines,
      };
    },
    read: ({ ids, offset, limit, picture }) =>
      preview.whenSettled(async () => {
        const { elements, total, facts } = await describe(preview, { ids, offset, limit });
        const wanted = ids ? elements.slice(0, maxPictures).map(({ id }) => id) : [undefined];
        const drawn = await Promise.allSettled(picture ? wanted.map((id) => pictureOf(preview, id)) : []);
        const images = drawn.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
        if (images.length < drawn.length)
          facts.push("An element that is not visible, or cannot be drawn, has no picture.");
        return { elements, total, images, notes: [...facts, ...describeProblems(preview)] };
      }),
    async focus(ids, place) {
      if (ids[0] === problemId) return ids;
      await preview.refresh();
      const address = place && preview.addressOf(place);
      if (address && address !== preview.get().address) preview.go({ address });
      const found = await preview.whenSettled(async () => {
        const current = await findAgain(
          preview,
          ids,
          ids.map((id) => anchorOf(id, place)),
        );
        return preview.select(current.map(({ id }) => id));
      });
      return ids.slice(0, found.length);
    },
    anchor: ({ resource, elements }) => elements.map(({ id }) => anchorOf(id, resource.place)),
    canRelocate: isShown,
    async relocate(selection, stored) {
      const { resource, elements } = selection;
      if (!resource.place) return selection;
      const noted = elements.map(({ id }, at) => ({ id, anchor: untrusted.anchor(untrusted.list(stored, 50)[at]) }));
      remember(noted, resource.place);
      // What is on another page keeps its ids, so that `focus` can go there.
      if (!isShown(selection)) return selection;
      const found = untrusted.picked(
        await preview.call(
          "find",
          noted.map(({ anchor }) => anchor),
        ),
      );
      remember(found, resource.place);
      return found.length === noted.length ? selectionOf(preview, found, resource.place) : null;
    },
    // `focus` looks for each of them, once it has brought up their page.
    findEdited: ({ elements }) => elements.map(({ id }) => id),
    revisit: (selection, stored) =>
      preview.whenSettled(async () => {
        const { resource, elements } = selection;
        if (!resource.place || !isShown(selection)) return null;
        const found = await findAgain(
          preview,
          elements.map(({ id }) => id),
          stored,
        );
        remember(found, resource.place);
        const elementIds = found.map(({ id }) => id);
        return { elementIds, outcome: await outcomeOf(preview, selection, elementIds) };
      }),
    markNotes(marks) {
      notes = marks;
      showNotes();
    },
    unmount() {
      stopPublishing();
      stopFindingSources();
      preview.close();
      publish(null);
    },
  };
}
