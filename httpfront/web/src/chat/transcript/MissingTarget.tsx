import { GitBranch, X } from "lucide-react";
import { type Address, navigate } from "../../state/address";
import { report } from "../../state/notices";
import { type ShownSession, useShown } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { IconButton } from "../../ui/IconButton";
import { words } from "../../ui/i18n";
import { switchBranch } from "../session/revert";

const t = words({
  en: {
    gone: "What the link points to is not on this branch.",
    reverted: "What the link points to is in a turn that was reverted.",
    show: "Switch to its branch",
    dismiss: "Dismiss",
  },
  zh: {
    gone: "链接指向的内容不在当前分支上。",
    reverted: "链接指向的内容在已回退的对话中。",
    show: "切换到它的分支",
    dismiss: "关闭",
  },
  pt: {
    gone: "O destino do link não está neste ramo.",
    reverted: "O destino do link está em um turno revertido.",
    show: "Mudar para o ramo dele",
    dismiss: "Dispensar",
  },
});

interface Props {
  session: ShownSession;
  link: Address;
  reverted: boolean;
}

/** Says why a link's message is not shown. Changing the branch changes the session, so it waits for a click. */
export default function MissingTarget({ session, link: { branch, ...link }, reverted }: Props) {
  async function showTarget() {
    await session.refresh();
    if (useShown.getState() === session) navigate(link, "replaceState");
  }
  return (
    <div className="missing-target">
      <Banner
        icon={GitBranch}
        action={
          branch ? { label: t.show, run: () => switchBranch(session.id, branch, showTarget).catch(report) } : undefined
        }
      >
        {reverted ? t.reverted : t.gone}
      </Banner>
      <IconButton icon={X} label={t.dismiss} onClick={() => navigate({ session: session.id }, "replaceState")} />
    </div>
  );
}
