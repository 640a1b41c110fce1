import { KeyRound } from "lucide-react";
import { words } from "./ui/i18n";

const t = words({
  en: {
    title: "This page needs its link",
    why: "Whoever opens Easel can run commands as you, so a browser signs in with a link. It stays signed in until Easel ends or you sign out.",
    inPi: "In Pi, type this and open the link:",
    serve: "Without Pi, run this in a terminal:",
  },
  zh: {
    title: "此页面需要通过链接打开",
    why: "打开 Easel 的人能以你的身份运行命令，因此浏览器需要通过链接登录。登录状态会保持到 Easel 结束或你退出为止。",
    inPi: "在 Pi 中输入以下命令并打开链接：",
    serve: "未运行 Pi 时，请在终端中运行：",
  },
  pt: {
    title: "Esta página precisa do link",
    why: "Quem abre o Easel pode executar comandos como você, por isso o navegador entra por um link. Ele fica conectado até o Easel encerrar ou você sair.",
    inPi: "No Pi, digite isto e abra o link:",
    serve: "Sem o Pi, execute isto em um terminal:",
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
        {t.serve} <code>pi-easel open</code>
      </p>
    </main>
  );
}
