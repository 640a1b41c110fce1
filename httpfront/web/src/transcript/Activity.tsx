import { CircleAlert, RotateCw } from "lucide-react";
import type { MessageInfo } from "../api/chat";
import { language, words } from "../i18n";
import { useBusy, useShownState } from "../state/shown";
import { Spinner } from "../ui/Pending";
import { Mark } from "./Mark";

const t = words({
  en: {
    working: "Working…",
    compacting: "Compacting…",
    retry: (n: number, at: string) => `Retrying at ${at} (attempt ${n})`,
  },
  zh: {
    working: "处理中…",
    compacting: "正在压缩…",
    retry: (n: number, at: string) => `将于 ${at} 重试（第 ${n} 次）`,
  },
  pt: {
    working: "Trabalhando…",
    compacting: "Compactando…",
    retry: (n: number, at: string) => `Nova tentativa às ${at} (nº ${n})`,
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
    </div>
  );
}
