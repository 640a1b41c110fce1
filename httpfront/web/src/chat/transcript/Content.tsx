import type { ReactNode } from "react";
import type { FilePart, Part } from "../../api/wire";
import { Dialog, openDialog } from "../../ui/Dialog";
import { t } from "../../ui/i18n";
import { Markdown } from "../../ui/markdown/Markdown";
import { LongText, useWhole, wholeText } from "./deferred";

/** A text part as Markdown, or a file part as an image. */
export function Content({ part }: { part: Part }) {
  if (part.type === "file") return <Image part={part} />;
  if (!("text" in part)) return null;
  const whole = part.deferred ? () => wholeText(part) : undefined;
  return <LongText part={part}>{(text) => <Markdown text={text} whole={whole} />}</LongText>;
}

export function Image({ part }: { part: FilePart }) {
  const { whole, pending } = useWhole(part);
  return <Thumbnail url={whole.url} filename={part.filename} standIn={pending} />;
}

/** An image that opens at its full size. Without one, it shows `standIn`, or else the name. */
export function Thumbnail({ url, filename, standIn }: { url?: string; filename?: string; standIn?: ReactNode }) {
  const name = filename ?? t.common.image;
  if (!url?.startsWith("data:image/")) return <div className="thumbnail">{standIn || name}</div>;
  const image = <img src={url} alt={name} />;
  return (
    <button
      type="button"
      className="thumbnail"
      onClick={() =>
        openDialog(
          <Dialog title={name} wide>
            {image}
          </Dialog>,
        )
      }
    >
      {image}
    </button>
  );
}
