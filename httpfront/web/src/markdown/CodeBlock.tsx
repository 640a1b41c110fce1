import { lazy } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Fallback } from "../ui/Fallback";
import "./code.css";

const Highlighted = lazy(() => import("./Highlighted"));

/** Highlighting longer code would hold up typing while it streams. */
const maxHighlighted = 30_000;

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  return (
    <div className="code-block">
      <div className="code-block-bar">
        <span>{language}</span>
        <CopyButton text={code} />
      </div>
      <pre tabIndex={0}>
        <code>
          {language && code.length <= maxHighlighted ? (
            <Fallback to={code}>
              <Highlighted code={code} language={language} />
            </Fallback>
          ) : (
            code
          )}
        </code>
      </pre>
    </div>
  );
}
