import { api } from "../../api/routes";
import { imageTypeOf } from "../../state/draft-images";
import { editDraft, loadComposerState } from "../../state/drafts";
import { notify } from "../../state/notices";
import { t } from "../../ui/i18n";
import { imagesTooLarge } from "./size";

const maxImageBytes = 10 << 20;
/** The host's limit, checked here so that a larger file is refused at once. */
const maxFileMegabytes = 512;

/** Puts a file in a draft: as an image if the model can take it as one, and otherwise as a file that the host keeps. */
export async function addFile(session: string, file: File, replaced: string, signal: AbortSignal): Promise<void> {
  if (file.size > maxFileMegabytes << 20) throw new Error(t.composer.fileTooLarge(maxFileMegabytes));
  const mime = imageTypeOf(await dataURL(file.slice(0, 16)));
  const url = mime && file.size <= maxImageBytes && (await dataURL(file.slice(0, file.size, mime)));
  signal.throwIfAborted();
  if (mime && url) {
    const { text, images } = loadComposerState(session).draft;
    const withImage = { text, images: [...images, { mime, filename: file.name, url }] };
    if (!imagesTooLarge(withImage)) return editDraft(session, withImage);
  }
  const attached = await api.attach(session, file, signal);
  const { text, files = [] } = loadComposerState(session).draft;
  editDraft(session, { text: text.replace(replaced, ""), files: [...files, attached] });
  if (mime) notify("info", t.composer.imageAsFile(file.name));
}

function dataURL(content: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(t.composer.unreadable));
    reader.readAsDataURL(content);
  });
}
