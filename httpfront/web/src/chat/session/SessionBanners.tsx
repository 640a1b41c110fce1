import { ShieldAlert, Terminal, Undo2 } from "lucide-react";
import { lazy, Suspense } from "react";
import { api } from "../../api/routes";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { questions } from "../../state/sessions";
import { useShownInfo, useShownState } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { t } from "../../ui/i18n";
import { unrevert } from "./revert";

const QuestionCard = lazy(() => import("./QuestionCard"));

const TerminalDialogBanner = lazy(() => import("./TerminalDialogBanner"));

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
      {untrusted && <Banner icon={ShieldAlert}>{t.session.untrusted}</Banner>}
      {holder && !holder.here && (
        <Banner icon={Terminal} action={{ label: t.session.openOwner, run: openOwner }}>
          {t.session.owned(holder.pid)}
        </Banner>
      )}
      {revert && (
        <Banner icon={Undo2} action={{ label: t.session.restore, run: () => unrevert(id).catch(report) }}>
          {t.session.reverted}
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
