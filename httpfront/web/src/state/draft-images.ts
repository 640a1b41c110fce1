import { t } from "../ui/i18n";
import type { Attachment } from "./draft-merge";
import { notify } from "./notices";

export const maxImageMegabytes = 10;

/** How each format that models take begins, as in the MIME Sniffing standard. The host goes by the same bytes. */
const signatures = { png: /^\x89PNG\r\n.\n/s, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBPVP/s };

export const imageTypes = Object.keys(signatures).map((format) => `image/${format}`);

export function refuseImage(filename = ""): void {
  notify("warning", t.composer.imageRefused(filename, maxImageMegabytes));
}

/**
 * Gives a file the type that its bytes have, since a browser takes the type from the name.
 * If the file is no image, the user is told, and the list is empty.
 */
export function asImage({ filename, url }: Omit<Attachment, "mime">): Attachment[] {
  const data = url.slice(url.indexOf(",") + 1);
  const start = atob(data.slice(0, 20));
  const mime = imageTypes[Object.values(signatures).findIndex((signature) => signature.test(start))];
  if (mime) return [{ mime, filename, url: `data:${mime};base64,${data}` }];
  refuseImage(filename);
  return [];
}
