import { Fragment } from "react";
import { api } from "../../api/routes";
import type { Session, SessionStats } from "../../api/wire";
import { Dialog, openDialog } from "../../ui/Dialog";
import { formatUsage } from "../../ui/format";
import { language, words } from "../../ui/i18n";
import { sessionWords, titleOf } from "../session/dialogs";
import "./session-info.css";

export const infoWords = words({
  en: {
    title: "Session details",
    file: "File",
    unsaved: "Not saved yet",
    total: "All branches",
    branch: "This branch",
    prompts: "Prompts",
    replies: "Replies",
    toolCalls: "Tool calls",
    input: "Input tokens",
    cached: "Cached tokens, read / written",
    output: "Output tokens",
  },
  zh: {
    title: "会话详情",
    file: "文件",
    unsaved: "尚未保存",
    total: "所有分支",
    branch: "当前分支",
    prompts: "提问",
    replies: "回复",
    toolCalls: "工具调用",
    input: "输入 token",
    cached: "缓存 token（读 / 写）",
    output: "输出 token",
  },
  pt: {
    title: "Detalhes da sessão",
    file: "Arquivo",
    unsaved: "Ainda não salvo",
    total: "Todos os ramos",
    branch: "Este ramo",
    prompts: "Pedidos",
    replies: "Respostas",
    toolCalls: "Chamadas de ferramenta",
    input: "Tokens de entrada",
    cached: "Tokens em cache, lidos / gravados",
    output: "Tokens de saída",
  },
});
const t = infoWords;

export async function showSessionInfo(id: string): Promise<void> {
  const [session, stats] = await Promise.all([api.session(id), api.stats(id)]);
  openDialog(<SessionInfo session={session} stats={stats} />);
}

const count = new Intl.NumberFormat(language).format;

function SessionInfo({ session, stats }: { session: Session; stats: SessionStats }) {
  const { input, output, reasoning, cache } = stats.tokens;
  const tokens = input + output + reasoning + cache.read + cache.write;
  const rows = [
    [sessionWords.name, titleOf(session)],
    ["ID", session.id],
    [sessionWords.folder, session.directory],
    [t.file, stats.file ?? t.unsaved],
    [t.total, formatUsage(session.summary.tokens, session.summary.cost)],
    [t.branch, formatUsage(tokens, stats.cost)],
    [t.prompts, count(stats.prompts)],
    [t.replies, count(stats.replies)],
    [t.toolCalls, count(stats.toolCalls)],
    [t.input, count(input)],
    [t.cached, `${count(cache.read)} / ${count(cache.write)}`],
    [t.output, count(output + reasoning)],
  ];
  return (
    <Dialog title={t.title}>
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
