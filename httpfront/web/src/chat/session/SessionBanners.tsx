import { Archive, ShieldAlert, Terminal, Undo2 } from "lucide-react";
import { lazy, Suspense } from "react";
import { api } from "../../api/routes";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { questions } from "../../state/sessions";
import { useShownInfo, useShownState } from "../../state/shown";
import { useTask } from "../../state/tasks";
import { Banner } from "../../ui/Banner";
import { t } from "../../ui/i18n";
import { openSettings } from "../settings/open";
import { toggleArchived } from "./actions";
import { unrevert } from "./revert";

const Asking = lazy(() => import("./Asking"));
const TerminalDialogBanner = lazy(() => import("./TerminalDialogBanner"));

/** What the user should know, or must answer, before writing to the session on screen. */
export function SessionBanners() {
  const session = useShownInfo();
  const { waiting, untrusted } = useShownState() ?? {};
  const asked = useLiveQuery(questions).value?.filter(({ sessionID }) => sessionID === session?.id) ?? [];
  const task = useTask(session?.task);
  if (!session) return null;
  const { id, holder, revert } = session;
  // As in the terminal, a dialog covers a screen, and a later screen an earlier one.
  const question = asked.find(({ kind }) => kind !== "custom") ?? asked.at(-1);
  const openOwner = () => api.owner(id).then(({ link }) => location.assign(link), report);
  return (
    <>
      {untrusted && (
        <Banner icon={ShieldAlert} action={{ label: t.trust.review, run: () => openSettings("trust") }}>
          {t.session.untrusted}
        </Banner>
      )}
      {holder && !holder.here && (
        <Banner icon={Terminal} action={{ label: t.session.openOwner, run: openOwner }}>
          {t.session.owned}
        </Banner>
      )}
      {/* An archived task's own bar says so. */}
      {session.time.archived && task?.folder !== "archived" && (
        <Banner icon={Archive} action={{ label: t.session.restore, run: () => toggleArchived(session) }}>
          {t.session.archivedHint}
        </Banner>
      )}
      {revert && (
        <Banner icon={Undo2} action={{ label: t.session.restore, run: () => unrevert(id).catch(report) }}>
          {t.session.reverted}
        </Banner>
      )}
      {holder?.kind === "terminal" && waiting && !question && (
        <Suspense>
          <TerminalDialogBanner title={waiting.title} directory={session.directory} />
        </Suspense>
      )}
      {question && (
        <Suspense>
          <Asking key={question.id} question={question} session={session} others={asked.length - 1} />
        </Suspense>
      )}
    </>
  );
}
