import type { PromptPart } from "../../api/wire";
import type { Draft } from "../../state/drafts";

export function partsOf({ text, images }: Draft): PromptPart[] {
  const files = images.map(({ mime, filename, url }) => ({ type: "file" as const, mime, filename, url }));
  return text ? [{ type: "text", text }, ...files] : files;
}
