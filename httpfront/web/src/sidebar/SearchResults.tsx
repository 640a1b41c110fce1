import { api } from "../api/routes";
import { words } from "../i18n";
import { titleOf } from "../session/dialogs";
import { linkTo } from "../state/address";
import { folderName } from "../state/instance";
import { formatTime } from "../ui/format";
import { Pending } from "../ui/Pending";
import { useLoad } from "../ui/useLoad";

const t = words({
  en: { none: "No session contains this." },
  zh: { none: "没有会话包含此内容。" },
  pt: { none: "Nenhuma sessão contém isto." },
});

/** Each search reads all history, so it waits for a pause in the typing. */
const pause = 200;

export function SearchResults({ query }: { query: string }) {
  const { value: hits, error } = useLoad(query, async (signal) => {
    await new Promise((resolve) => setTimeout(resolve, pause));
    return api.search(query, signal);
  });
  if (!hits) return <Pending error={error} />;
  if (hits.length === 0) return <p className="stand-in">{t.none}</p>;
  return (
    <ul>
      {hits.map(({ session, messageID, snippet }) => (
        <li key={session.id}>
          <a className="search-hit" href={linkTo({ session: session.id, message: messageID })}>
            <span className="clip strong">{titleOf(session)}</span>
            <Snippet text={snippet} query={query} />
            <small className="clip">
              {folderName(session.directory)} · {formatTime(session.time.updated)}
            </small>
          </a>
        </li>
      ))}
    </ul>
  );
}

function Snippet({ text, query }: { text: string; query: string }) {
  const at = text.toLowerCase().indexOf(query.toLowerCase());
  if (at < 0) return <span className="search-snippet">{text}</span>;
  return (
    <span className="search-snippet">
      {text.slice(0, at)}
      <mark>{text.slice(at, at + query.length)}</mark>
      {text.slice(at + query.length)}
    </span>
  );
}
