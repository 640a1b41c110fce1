import { lazy } from "react";
import { CopyButton } from "../CopyButton";
import { Fallback } from "../Fallback";
import "./code.css";

const Highlighted = lazy(() => import("./Highlighted"));

/** Highlighting longer code would hold up typing while it streams. */
const maxHighlighted = 30_000;

interface Props {
  code: string;
  language?: string;
  /** Loads all the code for Copy, if `code` may be only its beginning. */
  whole?(): Promise<string>;
}

export function CodeBlock({ code, language, whole }: Props) {
  return (
    <div className="code-block">
      <div className="code-block-bar">
        <span>{language}</span>
        <CopyButton text={whole ?? (() => code)} />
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
