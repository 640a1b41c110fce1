import hljs from "highlight.js/lib/common";
import { useEffect, useEffectEvent, useMemo, useState } from "react";

/** Code that is still streaming is coloured this often; what has arrived since shows plain. */
const interval = 500;

export default function Highlighted({ code, language }: { code: string; language: string }) {
  const [coloured, setColoured] = useState(code);
  const catchUp = useEffectEvent(() => setColoured(code));
  const behind = code !== coloured;
  useEffect(() => {
    if (!behind) return;
    const timer = setInterval(catchUp, interval);
    return () => clearInterval(timer);
  }, [behind]);

  const head = code.startsWith(coloured) ? coloured : code;
  const html = useMemo(() => hljs.getLanguage(language) && hljs.highlight(head, { language }).value, [head, language]);
  if (!html) return code;
  return (
    <>
      {/* highlight.js escapes the code and adds only spans. */}
      <span dangerouslySetInnerHTML={{ __html: html }} />
      {code.slice(head.length)}
    </>
  );
}
