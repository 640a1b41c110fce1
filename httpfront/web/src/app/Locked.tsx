import { KeyRound } from "lucide-react";
import { words } from "../i18n";

const t = words({
  en: {
    title: "This page needs its link",
    why: "Whoever opens Easel can run commands as you, so it asks for a secret. The secret is in the link, and changes when Pi restarts.",
    inPi: "In Pi, type this and open the link:",
    serve: "Without Pi, open the link that this printed:",
  },
  zh: {
    title: "此页面需要通过链接打开",
    why: "打开 Easel 的人能以你的身份运行命令，因此需要密钥。密钥包含在链接中，Pi 重启后会改变。",
    inPi: "在 Pi 中输入以下命令并打开链接：",
    serve: "未运行 Pi 时，请打开此命令输出的链接：",
  },
  pt: {
    title: "Esta página precisa do link",
    why: "Quem abre o Easel pode executar comandos como você, por isso ele pede um segredo. O segredo está no link e muda quando o Pi reinicia.",
    inPi: "No Pi, digite isto e abra o link:",
    serve: "Sem o Pi, abra o link que isto imprimiu:",
  },
});

export function Locked() {
  return (
    <main className="splash locked">
      <KeyRound size={28} />
      <h1>{t.title}</h1>
      <p>{t.why}</p>
      <p>
        {t.inPi} <code>/easel</code>
      </p>
      <p>
        {t.serve} <code>pi-easel serve</code>
      </p>
    </main>
  );
}
