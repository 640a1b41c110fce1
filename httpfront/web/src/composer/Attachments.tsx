import { ImagePlus, X } from "lucide-react";
import { useRef } from "react";
import { words } from "../i18n";
import { type Attachment, editDraft, openDesk } from "../state/drafts";
import { notify, report } from "../state/notices";
import { IconButton } from "../ui/IconButton";

const maxMegabytes = 10;
const types = ["image/png", "image/jpeg", "image/gif", "image/webp"];

const t = words({
  en: {
    attach: "Attach an image",
    remove: "Remove",
    refused: (name: string) =>
      `${name} was not attached: it must be a PNG, JPEG, GIF or WebP image of up to ${maxMegabytes} MB.`,
  },
  zh: {
    attach: "添加图片",
    remove: "移除",
    refused: (name: string) => `未添加 ${name}：须为不超过 ${maxMegabytes} MB 的 PNG、JPEG、GIF 或 WebP 图片。`,
  },
  pt: {
    attach: "Anexar imagem",
    remove: "Remover",
    refused: (name: string) =>
      `${name} não foi anexado: deve ser uma imagem PNG, JPEG, GIF ou WebP de até ${maxMegabytes} MB.`,
  },
});

export async function attach(desk: string, files: File[]): Promise<void> {
  for (const file of files) {
    if (!types.includes(file.type) || file.size > maxMegabytes << 20) {
      notify("warning", t.refused(file.name));
      continue;
    }
    await dataURL(file).then((url) => {
      editDraft(desk, { images: [...openDesk(desk).draft.images, { mime: file.type, filename: file.name, url }] });
    }, report);
  }
}

function dataURL(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export function AttachButton({ desk }: { desk: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={ImagePlus} label={t.attach} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept={types.join()}
        multiple
        hidden
        onChange={({ target }) => {
          void attach(desk, [...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

export function Attachments({ desk, images }: { desk: string; images: Attachment[] }) {
  return (
    <div className="thumbnails">
      {images.map(({ url, filename = "" }, at) => (
        <div key={at} className="thumbnail">
          <img src={url} alt={filename} />
          <IconButton
            icon={X}
            label={`${t.remove} ${filename}`}
            onClick={() => editDraft(desk, { images: images.toSpliced(at, 1) })}
          />
        </div>
      ))}
    </div>
  );
}
