import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "./clipboard";
import { IconButton } from "./IconButton";
import { t } from "./i18n";

/** `text` is asked for at the click, since what is on screen may be only its beginning. */
export function CopyButton({ text }: { text(): string | Promise<string> }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    await copyText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return <IconButton icon={copied ? Check : Copy} label={copied ? t.common.copied : t.common.copy} onClick={copy} />;
}
