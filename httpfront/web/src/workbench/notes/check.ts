/** Answers the host's question of what became of the notes that only a surface understands. */

import type { CheckRequest, NoteCheck, NoteToCheck } from "../../api/wire";
import type { Comparison } from "../../surface/contract";
import { comparisonOf } from "../../surface/kit/compared-file";
import { withDocument } from "../documents/documents";
import { sourcesOf } from "../documents/modules";
import { ownSourceFor } from "../documents/sources";
import type { Project } from "../files/paths";
import { idsOf, keptPicture, preparedOf, relocate, targetIds, textOf } from "./content";
import { comparedFile } from "./receipts";

/** A note that cannot be checked now is left out, and the host asks again. */
export async function checkSentNotes(project: Project, request: CheckRequest): Promise<Record<string, NoteCheck>> {
  const sources = await sourcesOf(project.directory);
  const comparisons = new Map<string, Promise<Comparison>>();

  async function check({ note, versions }: NoteToCheck): Promise<NoteCheck | undefined> {
    const source = versions && ownSourceFor(versions.file, sources);
    if (!versions || !source || comparisonOf(source, versions.file) === "never")
      return look(project, { note, versions }, request.isLatest);
    const comparing =
      comparisons.get(versions.file) ?? comparedFile(project.sessionId, source, request, versions).compare();
    comparisons.set(versions.file, comparing);
    const comparison = await comparing;
    const ids = targetIds(note);
    const differences = comparison.differences.length;
    // What a note on a removal is about has no id any more, so any change of its file may be the answer.
    if (ids.length === 0) return { outcome: differences > 0 ? "changed" : "untouched" };
    const { elementIds, differences: parts } = comparison.follow(
      ids,
      note.source === source.id ? note.anchor : undefined,
    );
    if (elementIds.length + parts.length === 0) return undefined; // the first version does not have it
    return {
      outcome: elementIds.length === 0 ? "gone" : parts.length > 0 ? "changed" : "untouched",
      parts,
      differences,
    };
  }

  const checks: Record<string, NoteCheck> = {};
  for (const each of request.notes) {
    const checked = await check(each).catch(() => undefined);
    if (checked) checks[each.note.id] = checked;
  }
  return checks;
}

/** Looks at the document itself, if that is still as the turn left it. */
function look(project: Project, { note, versions }: NoteToCheck, isLatest: boolean): Promise<NoteCheck | undefined> {
  return withDocument(project, note.resource.path, (open) =>
    open.withView(async (view) => {
      if (open.source.id !== note.source || (versions ? open.disk.base.revision !== versions.after : !isLatest))
        return undefined;
      const restoreReadValues = open.seen.checkpoint(); // the agent is shown nothing
      try {
        const relocated = view.revisit ? undefined : await relocate(view, note, "");
        const found = relocated
          ? { outcome: relocated.changed ? ("changed" as const) : ("untouched" as const), elementIds: idsOf(relocated) }
          : await view.revisit?.(preparedOf(note), note.anchor);
        if (found?.outcome !== "changed") return found ? { outcome: found.outcome } : undefined;
        const request = { ids: found.elementIds, offset: 0, limit: 20, picture: note.picture !== undefined };
        // A view may refuse an id that it no longer has.
        const { elements = [], images } =
          (await Promise.resolve()
            .then(() => view.read(request))
            .catch(() => undefined)) ?? {};
        if (elements.length === 0) return { outcome: "gone" };
        return { outcome: "changed", text: textOf(elements), picture: keptPicture(images) };
      } finally {
        restoreReadValues();
      }
    }),
  );
}
