/** What is selected in Changes, as the bridge and its notes hold it: lines of a diff, or differences of a comparison. */

import { describeSpans, idPath, parseSpan, type Span } from "../../ui/diff/pointing";
import { t } from "../../ui/i18n";
import type { SurfaceSelection } from "../contract";
import { fileName } from "../kit/excerpt";
import type { Changes, Differences } from "./changes";

export const differenceId = (file: string, id: string): string => `${idPath(file)}#${id}`;

/** With whole paths, and without those of files that are no longer listed. */
export function spansOf(changes: Changes, ids: string[]): Span[] {
  return ids.flatMap(parseSpan).flatMap((span) => {
    const file = changes.fileAt(span.file)?.path;
    return file === undefined ? [] : { ...span, file };
  });
}

/** The inverse of {@link differenceId}, for ids of one file. */
export function differencesOf(changes: Changes, ids: string[]): Differences | undefined {
  const parsed = ids.flatMap((id) => (parseSpan(id).length === 0 && /^(.*)#([^#]+)$/s.exec(id)?.slice(1)) || []);
  const file = parsed[0] && changes.fileAt(parsed[0])?.path;
  return file ? { file, ids: parsed.filter((_, at) => at % 2 === 1) } : undefined;
}

export function selectionOfSpans(changes: Changes, path: string, spans: Span[]): SurfaceSelection | null {
  const diff = spans[0] && changes.fileAt(spans[0].file);
  if (!diff) return null;
  const { display, file, facts, ...selection } = describeSpans(spans, diff.runs);
  const isUncommitted = changes.routes.address.extent === "uncommitted";
  return { ...selection, facts: isUncommitted ? [uncommittedFact] : facts, resource: { path, display, file } };
}

const uncommittedFact =
  'This is from a diff of uncommitted work, which need not be yours. "old" and "before" are HEAD, and "new" and "after" the file on disk.';

export function selectionOfDifferences(
  changes: Changes,
  path: string,
  { file, ids }: Differences,
): SurfaceSelection | null {
  const info = changes.fileAt(file)?.info;
  const compared = info && changes.comparisons.of(info);
  const { comparison } = compared ?? {};
  if (!compared || !comparison) return null;
  // These come first in a row, and no field of the surface's replaces them.
  const own = (id: string) => ({ id: differenceId(file, id), type: "difference", surface: compared.file.source.id });
  const elements = ids.map((id) => ({
    ...own(id),
    ...comparison.describe(id),
    ...own(id),
  }));
  const whose = changes.routes.address.extent === "uncommitted" ? uncommittedFact : "These are changes that you made.";
  return {
    resource: { path, display: fileName(file), file },
    elements,
    summary: elements.length === 1 ? elements[0]?.text : t.compare.differences(elements.length),
    facts: [`${whose} elementIds are the ids in the file, for surface_read and surface_apply.`],
  };
}

/** The ids of a diff's lines, and of a comparison's differences, mean the same for as long as their sides are. */
export function revisionsOf(changes: Changes, { elements }: SurfaceSelection): string {
  const ids = elements.map(({ id }) => id);
  const compared = changes.fileAt(differencesOf(changes, ids)?.file ?? "")?.info;
  if (compared) return `${compared.before?.revision} ${compared.after?.revision}`;
  return spansOf(changes, ids)
    .map(({ file, side }) => changes.fileAt(file)?.info[side === "old" ? "before" : "after"]?.revision)
    .join();
}
