import { explain } from "./explain";
import { t } from "./i18n";

/** Call it during the click, even if the text is still loading: browsers refuse a copy that starts later. */
export async function copyText(text: string | Promise<string>): Promise<void> {
  const blob = Promise.resolve(text).then((loaded) => new Blob([loaded], { type: "text/plain" }));
  // An async function, because a page on plain HTTP has no clipboard at all, and that must be a rejection too.
  const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const [loading, writing] = await Promise.allSettled([blob, write()]);
  if (loading.status === "rejected")
    throw new Error(t.common.notCopied(explain(loading.reason)), { cause: loading.reason });
  if (writing.status === "rejected")
    throw new Error(t.common.notCopied(t.common.clipboardRefused), { cause: writing.reason });
}
