import { t } from "../ui/i18n";
import type { Attachment } from "./draft-merge";
import { notify } from "./notices";

/** How each format that models take begins, as in the MIME Sniffing standard. The host goes by the same bytes. */
const signatures = { png: /^\x89PNG\r\n.\n/s, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBPVP/s };

const dataOf = (url: string) => url.replace(/^[^,]*,?/, "");

/** The type that the bytes of a data: URL have, if they are an image that models take. A browser goes by the file's name. */
export function imageTypeOf(url: string): string | undefined {
  const start = atob(dataOf(url).slice(0, 20));
  const [format] = Object.entries(signatures).find(([, signature]) => signature.test(start)) ?? [];
  return format && `image/${format}`;
}

/** Gives a stored image the type that its bytes have. If it is no image, the user is told, and the list is empty. */
export function asImage({ filename, url }: Omit<Attachment, "mime">): Attachment[] {
  const mime = imageTypeOf(url);
  if (mime) return [{ mime, filename, url: `data:${mime};base64,${dataOf(url)}` }];
  notify("warning", t.composer.notAttached(filename ?? ""));
  return [];
}
