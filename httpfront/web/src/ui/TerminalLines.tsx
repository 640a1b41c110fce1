import { memo } from "react";
import { keepStyles, plainText } from "./escapes";
import StyledText from "./StyledText";
import "./terminal-lines.css";

/** A rule is as wide as the terminal that it was drawn for, and is no reason to scroll or wrap. */
const rule = /^\s*[─━═]+$/;

/** The lines that a terminal component has drawn. As in the terminal, a style ends with its line. */
export function TerminalLines({ lines, wrap }: { lines: string[]; wrap?: boolean }) {
  return (
    <span className={wrap ? "terminal-lines is-wrapped" : "terminal-lines"}>
      {lines.map((line, at) => (
        <Line key={at} text={line} />
      ))}
    </span>
  );
}

const Line = memo(function Line({ text }: { text: string }) {
  return (
    <span className={rule.test(plainText(text)) ? "is-rule" : undefined}>
      <StyledText text={keepStyles(text.replaceAll("\r", " "))} links={false} />
      {"\n"}
    </span>
  );
});
