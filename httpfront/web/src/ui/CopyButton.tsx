import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { words } from "../i18n";
import { IconButton } from "./IconButton";

const t = words({
  en: { copy: "Copy", copied: "Copied" },
  zh: { copy: "复制", copied: "已复制" },
  pt: { copy: "Copiar", copied: "Copiado" },
});

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return <IconButton icon={copied ? Check : Copy} label={copied ? t.copied : t.copy} onClick={copy} />;
}
