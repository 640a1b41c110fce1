import { CircleAlert, Moon, RotateCw } from "lucide-react";
import type { MessageInfo } from "../../api/wire";
import { useBusy, useShownState } from "../../state/shown";
import { formatMoment } from "../../ui/format";
import { language, words } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { Mark } from "./Mark";

const t = words({
  en: {
    working: "Working…",
    compacting: "Compacting…",
    retry: (n: number, at: string) => `Retrying at ${at} (attempt ${n})`,
    slept: (at: string) =>
      `Put to sleep for being idle (${at}), which ended other extensions' timers and background jobs. Your next message wakes it.`,
  },
  zh: {
    working: "处理中…",
    compacting: "正在压缩…",
    retry: (n: number, at: string) => `将于 ${at} 重试（第 ${n} 次）`,
    slept: (at: string) => `因空闲已于 ${at} 休眠，其他扩展的定时器和后台任务已随之结束。你的下一条消息会唤醒它。`,
  },
  pt: {
    working: "Trabalhando…",
    compacting: "Compactando…",
    retry: (n: number, at: string) => `Nova tentativa às ${at} (nº ${n})`,
    slept: (at: string) =>
      `Entrou em repouso por inatividade (${at}), o que encerrou os temporizadores e as tarefas em segundo plano de outras extensões. Sua próxima mensagem a desperta.`,
  },
});

/** What Pi is doing now, below the last message. */
export function Activity({ last }: { last?: MessageInfo }) {
  const state = useShownState();
  const busy = useBusy();
  const retry = busy && state?.status.type === "retry" ? state.status : undefined;
  return (
    <div className="column activity" role="status">
      {retry && (
        <Mark icon={RotateCw} tone="warning">
          {t.retry(retry.attempt, new Date(retry.next).toLocaleTimeString(language))}
        </Mark>
      )}
      {busy && !retry && (
        <p className="mark">
          <Spinner /> {state?.compacting ? t.compacting : t.working}
        </p>
      )}
      {!busy && state?.failure && state.failure.data.message !== last?.error?.data.message && (
        <Mark icon={CircleAlert} tone="danger">
          {state.failure.data.message}
        </Mark>
      )}
      {!busy && state?.slept ? <Mark icon={Moon}>{t.slept(formatMoment(state.slept))}</Mark> : null}
    </div>
  );
}
