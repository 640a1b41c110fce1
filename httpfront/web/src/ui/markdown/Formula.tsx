import katex from "katex";
import "katex/dist/katex.min.css";
import { useLayoutEffect, useRef } from "react";

export default function Formula({ tex, display }: { tex: string; display: boolean }) {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    try {
      // Without `trust`, KaTeX refuses \href, \includegraphics and the \html commands.
      katex.render(tex, target, { displayMode: display, trust: false, strict: "ignore", maxSize: 20 });
    } catch {
      target.textContent = tex;
    }
  }, [tex, display]);
  return <span ref={element} className={display ? "markdown-formula" : undefined} />;
}
