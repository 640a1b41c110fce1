/** Scales images down to the sizes that the sidecar has given them, with Pi's resizer. */
import { type ExtensionContext, formatDimensionNote, resizeImage } from "@earendil-works/pi-coding-agent";
import type { Content, ImageContent, Resized } from "./protocol.ts";
import { limitingModel } from "./request-size.ts";

type ResizedBlocks<Block> = Omit<Resized, "content"> & { content: Block[] };

/** Resizes the images that have `maxBytes`. With `all`, the others too are held to the model's limits for one image. */
export async function resizeImages<Block extends Content>(
  ctx: ExtensionContext,
  content: Block[],
  all = false,
): Promise<ResizedBlocks<Block>> {
  const resized: ResizedBlocks<Block> = { content: [], notes: [] };
  for (const block of content) {
    const isDue = block.type === "image" && (all || block.maxBytes);
    resized.content.push(isDue ? ((await resize(ctx, block, resized)) as Block) : block);
  }
  return resized;
}

async function resize(
  ctx: ExtensionContext,
  { maxBytes, ...image }: ImageContent,
  outcome: Resized,
): Promise<ImageContent> {
  const options = { ...limitingModel(ctx)?.inputLimits?.images?.resize };
  if (maxBytes) options.maxBytes = Math.min(maxBytes, options.maxBytes ?? maxBytes);
  const result = await resizeImage(Buffer.from(image.data, "base64"), image.mimeType, options);
  if (!result) {
    outcome.failed = true;
    return image;
  }
  const note = result.width !== result.originalWidth && formatDimensionNote(result);
  if (note) outcome.notes.push(note);
  return { type: "image", data: result.data, mimeType: result.mimeType };
}
