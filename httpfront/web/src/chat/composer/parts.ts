import type { PromptPart } from "../../api/wire";
import { withFileLines } from "../../state/attached-files";
import type { Draft } from "../../state/drafts";

export function partsOf({ text: typed, images, files }: Draft): PromptPart[] {
  // Pi takes all up to the first space for the name of a skill or a command.
  const needsSpace = files?.length && /^\/\S+$/.test(typed);
  const text = withFileLines({ text: needsSpace ? `${typed} ` : typed, files });
  const pictures = images.map(({ mime, filename, url }) => ({ type: "file" as const, mime, filename, url }));
  return text ? [{ type: "text", text }, ...pictures] : pictures;
}
