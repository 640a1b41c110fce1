import { Bot } from "lucide-react";
import { ApiError } from "../api/http";
import { navigate } from "../state/address";
import { noSession } from "../state/drafts";
import { instance } from "../state/instance";
import { useLiveQuery } from "../state/live-query";
import { report } from "../state/notices";
import { isSubagents } from "../state/sessions";
import { useBusy, useDrawn, useShown, useShownInfo, useShownState } from "../state/shown";
import { Banner } from "../ui/Banner";
import { t } from "../ui/i18n";
import { Links } from "../ui/markdown/links";
import { Pending } from "../ui/Pending";
import { projectLinks } from "../workbench";
import { ConnectionBanner } from "./ConnectionBanner";
import { attach, filesIn } from "./composer/attaching";
import { Composer } from "./composer/Composer";
import { FirstScreen } from "./FirstScreen";
import { createSession } from "./session/actions";
import { Statuses, Widgets } from "./session/Widgets";
import { Tray } from "./Tray";
import { Transcript } from "./transcript/Transcript";
import { UpdateBanner } from "./UpdateBanner";

/** The conversation and the composer. Files may be dropped anywhere on it. */
export function Chat() {
  const draftKey = useShown((shown) => shown?.id) ?? noSession;
  const info = useShownInfo();
  const parent = isSubagents(info) && info?.parentID;
  const { value, error } = useLiveQuery(instance);
  // An address without a session may turn out to mean the terminal's. What was typed before then would miss it.
  if (draftKey === noSession && !value && !error)
    return (
      <div className="splash">
        <ConnectionBanner />
      </div>
    );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the composer's button attaches by keyboard
    <div
      className="chat"
      onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        void attach(draftKey, filesIn(event.dataTransfer));
      }}
    >
      <Links value={projectLinks}>
        <Conversation />
      </Links>
      <div className="column dock">
        {parent ? (
          <>
            <ConnectionBanner />
            <UpdateBanner />
            <Banner icon={Bot} action={{ label: t.subagents.back, run: () => navigate({ session: parent }) }}>
              {t.subagents.transcript}
            </Banner>
          </>
        ) : (
          <>
            <Tray draftKey={draftKey} />
            <Composer draftKey={draftKey} />
            <Widgets below />
            <Statuses />
          </>
        )}
      </div>
    </div>
  );
}

function Conversation() {
  const session = useShown();
  const { value: messages, error } = useLiveQuery(session?.transcript.messages);
  const busy = useBusy();
  const { failure, onlyBackground } = useShownState() ?? {};
  const hasEntries = useDrawn(({ entries }) => entries.length > 0);
  if (!session) return <FirstScreen />;
  if (messages?.list.length === 0 && !busy && !onlyBackground && !failure && !hasEntries) return <FirstScreen />;
  if (messages) return <Transcript key={session.id} session={session} messages={messages} />;
  if (error instanceof ApiError && error.status === 404) {
    return (
      <div className="splash">
        <h2>{t.chat.missing}</h2>
        <button type="button" className="button" onClick={() => createSession().catch(report)}>
          {t.session.new}
        </button>
      </div>
    );
  }
  return (
    <div className="splash">
      <Pending error={error} />
      {error !== undefined && (
        <button type="button" className="button" onClick={() => session.refresh()}>
          {t.common.tryAgain}
        </button>
      )}
    </div>
  );
}
