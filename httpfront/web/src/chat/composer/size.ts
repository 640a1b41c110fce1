import type { Draft } from "../../state/drafts";
import { words } from "../../ui/i18n";

/** The host takes a body of 32 MB. Some is left for the prompt's other fields. */
const maxBytes = (32 << 20) - (64 << 10);
/** Base64 makes an image a third larger. */
const maxImageMegabytes = 24;

export const { tooLarge } = words({
  en: { tooLarge: `The images are too large together. One message can carry about ${maxImageMegabytes} MB.` },
  zh: { tooLarge: `图片总体积过大。一条消息最多可携带约 ${maxImageMegabytes} MB。` },
  pt: { tooLarge: `As imagens são grandes demais juntas. Uma mensagem pode levar cerca de ${maxImageMegabytes} MB.` },
});

/** Whether a draft's images make it too large for one request. */
export function imagesTooLarge({ text, images }: Draft): boolean {
  if (images.length === 0) return false;
  return images.reduce((bytes, { url }) => bytes + url.length, new Blob([JSON.stringify(text)]).size) > maxBytes;
}
