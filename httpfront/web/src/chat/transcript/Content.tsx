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
  const name = part.filename ?? t.common.image;
  if (!whole.url?.startsWith("data:image/")) return <div className="thumbnail">{pending || name}</div>;
  const image = <img src={whole.url} alt={name} />;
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
