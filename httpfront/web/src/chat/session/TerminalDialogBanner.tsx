import { Terminal } from "lucide-react";
import { useEffect, useState } from "react";
import { folderName } from "../../state/instance";
import { Banner } from "../../ui/Banner";
import { plainText } from "../../ui/escapes";
import { t } from "../../ui/i18n";

/** Pi still counts as waiting for a moment after a question is answered. Without this delay, the banner would flash. */
const showDelay = 300;

/** Says which terminal has a dialog that the page cannot answer. */
export default function TerminalDialogBanner({ title = "", directory }: { title?: string; directory: string }) {
  const [shown, setShown] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setShown(true), showDelay);
    return () => clearTimeout(timer);
  }, []);
  if (!shown) return null;
  const [firstLine] = plainText(title).trim().split("\n");
  return (
    <Banner icon={Terminal} warning>
      {t.question.inTerminal}
      {firstLine && <strong>: {firstLine}</strong>}
      <br />
      <span title={directory}>{t.question.whichTerminal(folderName(directory, 2))}</span>
    </Banner>
  );
}
