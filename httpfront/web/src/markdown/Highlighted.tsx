import hljs from "highlight.js/lib/common";
import { useMemo } from "react";

export default function Highlighted({ code, language }: { code: string; language: string }) {
  const html = useMemo(() => hljs.getLanguage(language) && hljs.highlight(code, { language }).value, [code, language]);
  // highlight.js escapes the code and adds only spans.
  return html ? <span dangerouslySetInnerHTML={{ __html: html }} /> : code;
}
