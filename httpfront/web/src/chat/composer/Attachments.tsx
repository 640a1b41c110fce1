import { ImagePlus, X } from "lucide-react";
import { useRef } from "react";
import { asImage, imageTypes, maxImageMegabytes, refuseImage } from "../../state/draft-images";
import { type Attachment, editDraft, loadComposerState } from "../../state/drafts";
import { notify, report } from "../../state/notices";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { sessionOf } from "./draft-session";
import { imagesTooLarge, tooLarge } from "./size";

export async function attach(draftKey: string, files: File[]): Promise<void> {
  if (files.length === 0) return;
  // If no session can be created the images wait in the browser, and sending them reports why.
  const session = await sessionOf(draftKey).catch(() => draftKey);
  for (const file of files) {
    if (file.size > maxImageMegabytes << 20) refuseImage(file.name);
    else await add(session, file).catch(report);
  }
}

async function add(session: string, file: File): Promise<void> {
  // A folder that is dropped cannot be read, and is refused like any other file without an image's bytes.
  const [image] = asImage({ filename: file.name, url: await dataURL(file).catch(() => "") });
  if (!image) return;
  const { text, images } = loadComposerState(session).draft;
  const draft = { text, images: [...images, image] };
  if (imagesTooLarge(draft)) notify("warning", `${t.composer.notAttached(file.name)} ${tooLarge}`);
  else editDraft(session, draft);
}

function dataURL(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export function AttachButton({ draftKey }: { draftKey: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={ImagePlus} label={t.composer.attach} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept={imageTypes.join()}
        multiple
        hidden
        onChange={({ target }) => {
          void attach(draftKey, [...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

export function Attachments({ draftKey, images }: { draftKey: string; images: Attachment[] }) {
  return (
    <div className="thumbnails">
      {images.map(({ url, filename = "" }, at) => (
        <div key={at} className="thumbnail">
          <img src={url} alt={filename} />
          <IconButton
            icon={X}
            label={`${t.composer.removeImage} ${filename}`}
            onClick={() => editDraft(draftKey, { images: images.toSpliced(at, 1) })}
          />
        </div>
      ))}
    </div>
  );
}
