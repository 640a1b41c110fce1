import { Image, ImageOff } from "lucide-react";
import { api } from "../../api/routes";
import { t } from "../../ui/i18n";
import { useLoad } from "../../ui/useLoad";
import { Thumbnail } from "../transcript/Content";
import "./queued-images.css";

/** The host names an image by its id. One that is still being sent has its content here. */
export type ImageInQueue = { id?: string; url?: string; filename?: string };

/** More would leave a phone no room for the text. */
const maxShown = 3;

export default function QueuedImages({ session, images }: { session: string; images: ImageInQueue[] }) {
  return (
    <span className="queued-images">
      {images.slice(0, maxShown).map((image, at) => (
        <QueuedImage key={at} session={session} image={image} />
      ))}
      {images.length > maxShown && `+${images.length - maxShown}`}
    </span>
  );
}

function QueuedImage({ session, image: { id, url, filename } }: { session: string; image: ImageInQueue }) {
  const { value, error } = useLoad(id, () => api.queuedImage(session, id ?? ""));
  const Icon = error ? ImageOff : Image;
  const standIn = <Icon size={14} aria-label={filename ?? t.common.image} />;
  return <Thumbnail url={url ?? value?.url} filename={filename} standIn={standIn} />;
}
