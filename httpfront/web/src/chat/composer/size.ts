import type { Draft } from "../../state/drafts";
import { t } from "../../ui/i18n";

/** The host takes a body of 32 MB. Some is left for the prompt's other fields. */
const maxBytes = (32 << 20) - (64 << 10);
/** Base64 makes an image a third larger. */
const maxImageMegabytes = 24;

export const tooLarge = t.composer.imagesTooLarge(maxImageMegabytes);

/** Whether a draft's images make it too large for one request. */
export function imagesTooLarge({ text, images }: Draft): boolean {
  if (images.length === 0) return false;
  return images.reduce((bytes, { url }) => bytes + url.length, new Blob([JSON.stringify(text)]).size) > maxBytes;
}
