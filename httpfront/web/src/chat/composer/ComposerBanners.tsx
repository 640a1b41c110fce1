import { CircleAlert } from "lucide-react";
import { refreshDraft, useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { useShownState } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { explain } from "../../ui/explain";
import { words } from "../../ui/i18n";
import { stop } from "../session/actions";

const t = words({
  en: {
    worker: "Pi has not stopped. Force stop ends its process and keeps the conversation.",
    force: "Force stop",
    terminal: "Pi is not answering. Look at its terminal: it may be blocked, or suspended with Ctrl+Z.",
    unsaved: "This conversation is not being saved.",
    draft: "Your draft is only in this browser. It could not be saved:",
    retry: "Save again",
  },
  zh: {
    worker: "Pi 尚未停止。强制停止会结束其进程，并保留对话。",
    force: "强制停止",
    terminal: "Pi 没有响应。请查看其终端：它可能被阻塞，或已被 Ctrl+Z 挂起。",
    unsaved: "此对话未被保存。",
    draft: "草稿仅存在于此浏览器中，未能保存：",
    retry: "重新保存",
  },
  pt: {
    worker: "O Pi não parou. Forçar a parada encerra o processo dele e mantém a conversa.",
    force: "Forçar parada",
    terminal: "O Pi não está respondendo. Veja o terminal dele: pode estar bloqueado, ou suspenso com Ctrl+Z.",
    unsaved: "Esta conversa não está sendo salva.",
    draft: "Seu rascunho está só neste navegador. Não foi possível salvá-lo:",
    retry: "Salvar de novo",
  },
});

/** Says when a Stop has had no effect, and when the conversation or the draft is not reaching the disk. */
export function ComposerBanners({ draftKey }: { draftKey: string }) {
  const { saveError } = useComposerState(draftKey);
  const { stuck, unsaved } = useShownState() ?? {};
  const force = { label: t.force, run: () => stop(draftKey).catch(report) };
  return (
    <>
      {stuck && (
        <Banner icon={CircleAlert} warning action={stuck === "worker" ? force : undefined}>
          {t[stuck]}
        </Banner>
      )}
      {unsaved && (
        <Banner icon={CircleAlert} warning>
          {t.unsaved} {unsaved}
        </Banner>
      )}
      {saveError !== undefined && (
        <Banner icon={CircleAlert} warning action={{ label: t.retry, run: () => refreshDraft(draftKey) }}>
          {t.draft} {explain(saveError)}
        </Banner>
      )}
    </>
  );
}
