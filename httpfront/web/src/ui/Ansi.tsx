import { lazy, memo, Suspense } from "react";
import { joinStyles, keepStyles, plainText } from "./escapes";
import { WithPaths } from "./markdown/links";

const StyledText = lazy(() => import("./StyledText"));

/** Terminal output as coloured text. It is inline, so its parent must preserve white space. */
export const Ansi = memo(function Ansi({ text }: { text: string }) {
  // A dev server prints its port in bold, which would split the link.
  const styled = keepStyles(text)
    .replace(/https?:\/\/\S+/g, joinStyles)
    .split("\n")
    .map(lastOverwrite)
    .join("\n");
  const plain = plainText(styled);
  const unstyled = <WithPaths text={plain} inCode />;
  if (plain === styled) return <span>{unstyled}</span>;
  return (
    <Suspense fallback={unstyled}>
      <StyledText text={styled} />
    </Suspense>
  );
});

/** A progress bar redraws its line after each carriage return. */
function lastOverwrite(line: string): string {
  return line.split("\r").findLast(Boolean) ?? "";
}
