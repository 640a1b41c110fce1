import { ImagePlus, X } from "lucide-react";
import { useRef } from "react";
import { type Attachment, editDraft, loadComposerState } from "../../state/drafts";
import { notify, report } from "../../state/notices";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { imagesTooLarge, tooLarge } from "./size";
import { sessionOf } from "./submit";

const maxMegabytes = 10;
const types = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export async function attach(draftKey: string, files: File[]): Promise<void> {
  if (files.length === 0) return;
  // If no session can be created the images wait in the browser, and sending them reports why.
  const session = await sessionOf(draftKey).catch(() => draftKey);
  for (const file of files) {
    if (!types.includes(file.type) || file.size > maxMegabytes << 20) {
      notify("warning", t.composer.imageRefused(file.name, maxMegabytes));
      continue;
    }
    await add(session, file).catch(report);
  }
}

async function add(session: string, file: File): Promise<void> {
  const image = { mime: file.type, filename: file.name, url: await dataURL(file) };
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
        accept={types.join()}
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
