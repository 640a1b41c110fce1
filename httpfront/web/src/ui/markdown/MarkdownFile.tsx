import { memo, useDeferredValue, useMemo } from "react";
import { type Reading, readFile } from "./file";
import { renderAll } from "./Markdown";
import "./file.css";

/** Renders an untrusted Markdown file. Its HTML becomes React elements of a fixed set, and is never parsed by the browser. */
export const MarkdownFile = memo(function MarkdownFile({ text, isExcerpt, showsMarkup }: Reading & { text: string }) {
  const shown = useDeferredValue(text);
  const blocks = useMemo(() => renderAll(readFile(shown, { isExcerpt, showsMarkup })), [shown, isExcerpt, showsMarkup]);
  return <div className="markdown markdown-file">{blocks}</div>;
});
