import type { SurfaceSelection } from "../../surface/contract";
import { t } from "../../ui/i18n";
import { fileName, isAddress } from "../files/paths";

/** The chip's words, such as "stream.go · lines 21-24". */
export function labelOf({ resource, elements, summary }: SurfaceSelection): string {
  if (!summary) return `${resource.display} · ${t.selection.count(elements.length)}`;
  // A name such as "stream.go:21-24" also says what was picked, which the summary would repeat.
  const file = fileName(resource.file ?? resource.path);
  return `${resource.display.startsWith(file) ? file : resource.display} · ${summary}`;
}

/** The file that a selection is in, for a tooltip. An address means nothing to the user. */
export function placeOf({ path, file }: { path: string; file?: string }): string | undefined {
  return isAddress(path) ? file : path;
}
