import { Unplug } from "lucide-react";
import { reconnectNow } from "../api/shared/events";
import { useConnection } from "../state/connection";
import { Banner } from "../ui/Banner";
import { words } from "../ui/i18n";

const t = words({
  en: {
    lost: "Connection lost. Reconnecting; your draft is kept.",
    buffered:
      "A proxy is buffering the event stream, so replies appear late and surfaces may not answer. Turn off its buffering for /global/event.",
    retry: "Try now",
  },
  zh: {
    lost: "连接已断开，正在重连。草稿已保留。",
    buffered: "代理正在缓冲事件流，回复会延迟显示，工作面也可能没有响应。请为 /global/event 关闭代理的缓冲。",
    retry: "立即重试",
  },
  pt: {
    lost: "Conexão perdida. Reconectando; seu rascunho está guardado.",
    buffered:
      "Um proxy está retendo o fluxo de eventos: as respostas atrasam e as superfícies podem não responder. Desative o buffer dele para /global/event.",
    retry: "Tentar agora",
  },
});

export function ConnectionBanner() {
  const connection = useConnection();
  if (connection !== "lost" && connection !== "buffered") return null;
  return (
    <Banner icon={Unplug} warning action={{ label: t.retry, run: reconnectNow }}>
      {t[connection]}
    </Banner>
  );
}
