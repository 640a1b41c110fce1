import { explain } from "./explain";
import { words } from "./i18n";

const t = words({
  en: {
    failed: (why: string) => `Nothing was copied. ${why}`,
    refused: "The browser does not let this page use the clipboard.",
  },
  zh: { failed: (why: string) => `未能复制。${why}`, refused: "浏览器不允许此页面使用剪贴板。" },
  pt: {
    failed: (why: string) => `Nada foi copiado. ${why}`,
    refused: "O navegador não deixa esta página usar a área de transferência.",
  },
});

/** Call it during the click, even if the text is still loading: browsers refuse a copy that starts later. */
export async function copyText(text: string | Promise<string>): Promise<void> {
  const blob = Promise.resolve(text).then((loaded) => new Blob([loaded], { type: "text/plain" }));
  // An async function, because a page on plain HTTP has no clipboard at all, and that must be a rejection too.
  const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  const [loading, writing] = await Promise.allSettled([blob, write()]);
  if (loading.status === "rejected") throw new Error(t.failed(explain(loading.reason)), { cause: loading.reason });
  if (writing.status === "rejected") throw new Error(t.failed(t.refused), { cause: writing.reason });
}
