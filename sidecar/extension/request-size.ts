/** How large a request to the model is, and what Pi knows of the provider's limits. Pi itself does not enforce them. */
import type { Api, ImageContent, Model } from "@earendil-works/pi-ai";
import {
  type ContextWithSystemEvent,
  convertToLlm,
  type ExtensionAPI,
  type ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { VIRTUAL_API } from "./models.ts";
import type { RequestLimits, RequestSize } from "./protocol.ts";

type Message = ContextWithSystemEvent["messages"][number];

/** More than any provider's format puts around a block of text or an image. */
const BLOCK_OVERHEAD = 150;

const LEFT_OUT = "[This image is left out, because the request would be over this model's limits with it.]";

/** The model whose limits count. For one that routes to others, that is the one that answered last, as in Pi. */
export function limitingModel({ model, modelRegistry, sessionManager }: ExtensionContext): Model<Api> | undefined {
  if (model?.api !== VIRTUAL_API) return model;
  const reply = sessionManager.buildSessionProjection().messages.findLast((message) => message.role === "assistant");
  return (reply && modelRegistry.find(reply.provider, reply.model)) ?? model;
}

/** There are none if Pi sends a note in place of each image. */
export function requestLimits(pi: ExtensionAPI, ctx: ExtensionContext): RequestLimits {
  const model = limitingModel(ctx);
  if (!model?.inputLimits || !model.input.includes("image") || pi.getSettings().images?.blockImages) return {};
  const { maxRequestBytes, images } = model.inputLimits;
  return { bytes: maxRequestBytes, requestImages: images?.maxPerRequest, messageImages: images?.maxPerMessage };
}

function imagesOf(message: Message): ImageContent[] {
  const content = "content" in message && Array.isArray(message.content) ? message.content : [];
  return content.filter((block) => block.type === "image");
}

function textBytes(messages: Message[]): number {
  // A system message has its text and its tools in several fields. Of the others, a provider gets only the content.
  const blocks = convertToLlm(messages).flatMap((message): unknown =>
    message.role === "system" ? message : message.content,
  );
  const isImage = (block: unknown): boolean => Object(block).type === "image";
  return sum(blocks.map((block) => BLOCK_OVERHEAD + (isImage(block) ? 0 : Buffer.byteLength(JSON.stringify(block)))));
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

export const sizesOf = (images: ImageContent[] = []): number[] => images.map(({ data }) => data.length);

/** `queued` has the sizes of the images in Pi's queue. */
export function measureRequest(messages: Message[], queued: number[], limits: RequestLimits): RequestSize {
  const sizes = [...sizesOf(messages.flatMap(imagesOf)), ...queued];
  const step = messages.slice(messages.findLastIndex(({ role }) => role !== "toolResult") + 1);
  return {
    limits,
    bytes: textBytes(messages) + sum(sizes),
    images: sizes.length,
    stepImages: step.flatMap(imagesOf).length,
  };
}

/**
 * Keeps the newest images that the limits allow, and puts a note in place of each other one. Images fit when they are
 * stored, but the model may be switched, and text and other tools' images are added. Undefined if all fit.
 */
export function withoutExcessImages(messages: Message[], limits: RequestLimits): Message[] | undefined {
  if (!Object.values(limits).some(Boolean) || !messages.some((message) => imagesOf(message).length > 0)) return;
  const { bytes = Infinity, requestImages = Infinity, messageImages = Infinity } = limits;
  const room = { bytes: bytes - textBytes(messages), requestImages, messageImages };
  const excess = new Set<unknown>();
  for (const [at, message] of [...messages.entries()].reverse()) {
    // Providers get the results of one step as one message.
    if (message.role !== "toolResult" || messages[at + 1]?.role !== "toolResult") room.messageImages = messageImages;
    for (const image of imagesOf(message).reverse()) {
      if (image.data.length > room.bytes || room.requestImages < 1 || room.messageImages < 1) {
        excess.add(image);
        room.bytes -= LEFT_OUT.length;
        continue;
      }
      room.bytes -= image.data.length;
      room.requestImages--;
      room.messageImages--;
    }
  }
  if (excess.size === 0) return;
  return messages.map((message) => {
    if (!("content" in message) || !Array.isArray(message.content)) return message;
    const content = message.content.map((block) => (excess.has(block) ? { type: "text", text: LEFT_OUT } : block));
    return { ...message, content } as Message;
  });
}
