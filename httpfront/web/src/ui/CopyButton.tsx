import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "./clipboard";
import { IconButton } from "./IconButton";
import { words } from "./i18n";

const t = words({
  en: { copy: "Copy", copied: "Copied" },
  zh: { copy: "复制", copied: "已复制" },
  pt: { copy: "Copiar", copied: "Copiado" },
});

/** `text` is asked for at the click, since what is on screen may be only its beginning. */
export function CopyButton({ text }: { text(): string | Promise<string> }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    await copyText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return <IconButton icon={copied ? Check : Copy} label={copied ? t.copied : t.copy} onClick={copy} />;
}
