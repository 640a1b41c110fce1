import { ClipboardPaste } from "lucide-react";
import { create } from "zustand";
import { Banner } from "../../ui/Banner";
import { formatBytes } from "../../ui/format";
import { t } from "../../ui/i18n";
import { attach } from "./attaching";

/** About 2,500 tokens, or a few screens of a log. */
const longPasteChars = 10_000;

interface Paste {
  /** As a text field holds it, with LF between its lines. */
  text: string;
  file: File;
}

const useLongPaste = create<{ paste?: Paste }>(() => ({}));

/** Call with each text that is pasted. It enters the draft as usual, and stays there unless the user takes the offer. */
export function offerIfLong(pasted: string): void {
  if (pasted.length < longPasteChars) return;
  useLongPaste.setState({ paste: { text: pasted.replace(/\r\n?/g, "\n"), file: new File([pasted], "pasted.txt") } });
}

/** The text leaves the draft only once the host has its file. */
async function moveToFile(draftKey: string, paste: Paste): Promise<void> {
  useLongPaste.setState({ paste: undefined });
  const isAttached = await attach(draftKey, [paste.file], paste.text);
  if (!isAttached) useLongPaste.setState({ paste });
}

/** Offers to turn the last long paste into an attached file, for as long as the draft has it unedited. */
export function LongPasteOffer({ draftKey, text }: { draftKey: string; text: string }) {
  const { paste } = useLongPaste();
  if (!paste || !text.includes(paste.text)) return null;
  const action = { label: t.composer.attachPaste, run: () => moveToFile(draftKey, paste) };
  return (
    <Banner icon={ClipboardPaste} action={action}>
      {t.composer.longPaste(formatBytes(paste.file.size))}
    </Banner>
  );
}
