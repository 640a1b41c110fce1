import { formatBytes } from "../../ui/format";
import { t } from "../../ui/i18n";

/** Says what a file is that is not UTF-8 text, from the media type that the sidecar found. */
export function describeBytes(bytes: Blob | undefined): string {
  if (!bytes || bytes.type.startsWith("text/")) return t.panel.notUtf8;
  const type = bytes.type.replace(/zip|rar/, "archive");
  const kind = Object.entries(t.panel.binaryKinds).find(([word]) => type.includes(word))?.[1] ?? t.panel.otherBinary;
  return t.panel.binary(kind, formatBytes(bytes.size));
}
