import { Fragment } from "react";
import { api } from "../../api/routes";
import type { Session, SessionStats } from "../../api/wire";
import { Dialog, openDialog } from "../../ui/Dialog";
import { formatUsage } from "../../ui/format";
import { language, t } from "../../ui/i18n";
import { titleOf } from "../session/title";
import "./session-info.css";

export async function showSessionInfo(id: string): Promise<void> {
  const [session, stats] = await Promise.all([api.session(id), api.stats(id)]);
  openDialog(<SessionInfo session={session} stats={stats} />);
}

const count = new Intl.NumberFormat(language).format;

function SessionInfo({ session, stats }: { session: Session; stats: SessionStats }) {
  const { input, output, reasoning, cache } = stats.tokens;
  const tokens = input + output + reasoning + cache.read + cache.write;
  const rows = [
    [t.session.name, titleOf(session)],
    ["ID", session.id],
    [t.session.folder, session.directory],
    [t.sessionInfo.file, stats.file ?? t.common.notSavedYet],
    [t.sessionInfo.total, formatUsage(session.summary.tokens, session.summary.cost)],
    [t.sessionInfo.branch, formatUsage(tokens, stats.cost)],
    [t.sessionInfo.prompts, count(stats.prompts)],
    [t.sessionInfo.replies, count(stats.replies)],
    [t.sessionInfo.toolCalls, count(stats.toolCalls)],
    [t.sessionInfo.input, count(input)],
    [t.sessionInfo.cached, `${count(cache.read)} / ${count(cache.write)}`],
    [t.sessionInfo.output, count(output + reasoning)],
  ];
  return (
    <Dialog title={t.sessionInfo.title}>
      <dl className="session-info">
        {rows.map(([term, value]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
