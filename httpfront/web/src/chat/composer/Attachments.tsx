import { Paperclip, X } from "lucide-react";
import { useRef } from "react";
import { filesWithout, nameOf } from "../../state/attached-files";
import { type Draft, editDraft } from "../../state/drafts";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import { FileChip } from "../FileChip";
import { attach, useAttaching } from "./attaching";

export function AttachButton({ draftKey }: { draftKey: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label={t.composer.attach} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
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

/** A draft's images and files, and the files that are on their way into it. */
export function Attachments({ draftKey, draft: { images, files } }: { draftKey: string; draft: Draft }) {
  const attaching = useAttaching().filter((each) => each.draftKey === draftKey);
  return (
    <>
      <div className="thumbnails">
        {images.map(({ url, filename = "" }, at) => (
          <div key={at} className="thumbnail">
            <img src={url} alt={filename} />
            <Remove name={filename} remove={() => editDraft(draftKey, { images: images.toSpliced(at, 1) })} />
          </div>
        ))}
      </div>
      <div className="file-chips">
        {files?.map((file) => (
          <FileChip key={file.path} file={file}>
            <Remove name={nameOf(file)} remove={() => editDraft(draftKey, { files: filesWithout(files, [file]) })} />
          </FileChip>
        ))}
        {attaching.map(({ key, file, cancel }) => (
          <span key={key} className="file-chip" aria-busy>
            <span>
              <Spinner />
              <span className="clip">{file.name}</span>
            </span>
            <Remove name={file.name} remove={() => cancel.abort()} />
          </span>
        ))}
      </div>
    </>
  );
}

/** The next one moves under the pointer, so a double click must not remove both. */
function Remove({ name, remove }: { name: string; remove(): void }) {
  return <IconButton icon={X} label={`${t.composer.remove} ${name}`} onClick={singleClick(remove)} />;
}
