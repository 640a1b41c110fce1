import { ShieldAlert, Terminal, Undo2 } from "lucide-react";
import { lazy, Suspense } from "react";
import { api } from "../../api/routes";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { questions } from "../../state/sessions";
import { useShownInfo, useShownState } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { words } from "../../ui/i18n";
import { unrevert } from "./revert";

const QuestionCard = lazy(() => import("./QuestionCard"));

const TerminalDialogBanner = lazy(() => import("./TerminalDialogBanner"));

const t = words({
  en: {
    owned: (pid: number) => `Another Pi (process ${pid}) owns this session. You can follow it here.`,
    owner: "Open its page",
    untrusted: "Pi skipped this project's own extensions, skills and settings. To trust it, run pi in its folder.",
    reverted: "Reverted. Your next prompt continues from here; the later turns stay on their branch.",
    restore: "Restore",
  },
  zh: {
    owned: (pid: number) => `此会话由另一个 Pi（进程 ${pid}）持有。你可以在这里查看。`,
    owner: "打开它的页面",
    untrusted: "Pi 跳过了此项目自带的扩展、技能和设置。要信任它，请在其文件夹中运行 pi。",
    reverted: "已回退。下一条提问将从这里继续，之后的对话保留在原分支上。",
    restore: "恢复",
  },
  pt: {
    owned: (pid: number) => `Outro Pi (processo ${pid}) controla esta sessão. Você pode acompanhá-la aqui.`,
    owner: "Abrir a página dele",
    untrusted:
      "O Pi ignorou as extensões, habilidades e configurações deste projeto. Para confiar nele, execute pi na pasta.",
    reverted: "Revertido. Seu próximo pedido continua daqui; os turnos seguintes ficam no ramo deles.",
    restore: "Restaurar",
  },
});

/** Kinds of dialog that Pi offers no way to close from outside its terminal. */
const terminalOnly = ["editor", "custom"];

/** What the user should know, or must answer, before writing to the session on screen. */
export function SessionBanners() {
  const session = useShownInfo();
  const { waiting, untrusted } = useShownState() ?? {};
  const asked = useLiveQuery(questions).value?.filter(({ sessionID }) => sessionID === session?.id) ?? [];
  if (!session) return null;
  const { id, holder, revert } = session;
  const openOwner = () => api.owner(id).then(({ link }) => location.assign(link), report);
  return (
    <>
      {untrusted && <Banner icon={ShieldAlert}>{t.untrusted}</Banner>}
      {holder && !holder.here && (
        <Banner icon={Terminal} action={{ label: t.owner, run: openOwner }}>
          {t.owned(holder.pid)}
        </Banner>
      )}
      {revert && (
        <Banner icon={Undo2} action={{ label: t.restore, run: () => unrevert(id).catch(report) }}>
          {t.reverted}
        </Banner>
      )}
      {holder?.kind === "terminal" && waiting && (!asked[0] || terminalOnly.includes(waiting.kind)) && (
        <Suspense>
          <TerminalDialogBanner title={waiting.title} directory={session.directory} />
        </Suspense>
      )}
      {asked[0] && (
        <Suspense>
          <QuestionCard key={asked[0].id} question={asked[0]} others={asked.length - 1} />
        </Suspense>
      )}
    </>
  );
}
