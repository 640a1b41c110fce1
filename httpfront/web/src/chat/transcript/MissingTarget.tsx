import { Signpost, X } from "lucide-react";
import { type Address, navigate } from "../../state/address";
import { report } from "../../state/notices";
import { type ShownSession, useShown } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { switchBranch } from "../session/revert";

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
        icon={Signpost}
        action={
          branch
            ? { label: t.transcript.showBranch, run: () => switchBranch(session.id, branch, showTarget).catch(report) }
            : undefined
        }
      >
        {reverted ? t.transcript.targetReverted : t.transcript.targetGone}
      </Banner>
      <IconButton icon={X} label={t.common.dismiss} onClick={() => navigate({ session: session.id }, "replaceState")} />
    </div>
  );
}
