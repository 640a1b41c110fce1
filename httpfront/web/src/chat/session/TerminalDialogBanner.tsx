import { Terminal } from "lucide-react";
import { useEffect, useState } from "react";
import { folderName } from "../../state/instance";
import { Banner } from "../../ui/Banner";
import { plainText } from "../../ui/escapes";
import { words } from "../../ui/i18n";

const t = words({
  en: {
    waiting: "Pi is waiting in the terminal",
    where: (folder: string) => `Go to the terminal that runs Pi in ${folder}.`,
  },
  zh: { waiting: "Pi 正在终端中等待", where: (folder: string) => `请前往在 ${folder} 中运行 Pi 的终端。` },
  pt: {
    waiting: "O Pi está aguardando no terminal",
    where: (folder: string) => `Vá ao terminal que executa o Pi em ${folder}.`,
  },
});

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
      {t.waiting}
      {firstLine && <strong>: {firstLine}</strong>}
      <br />
      <span title={directory}>{t.where(folderName(directory, 2))}</span>
    </Banner>
  );
}
