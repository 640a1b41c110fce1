import { useState } from "react";
import { api } from "../../api/routes";
import type { SearchHit } from "../../api/wire";
import { linkTo, navigate } from "../../state/address";
import { folderName } from "../../state/instance";
import { useLiveQuery } from "../../state/live-query";
import { sessions } from "../../state/sessions";
import { formatTime } from "../../ui/format";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { phrasePattern } from "../../ui/phrase";
import { useLoad } from "../../ui/useLoad";
import { titleOf } from "../session/title";

/** Each search reads all history, so it waits for a pause in the typing. */
const pause = 200;
const pageSize = 50;

/** One page of results, and the next when the user asks. `above` are the sessions of the earlier pages. */
export default function SearchResults({ query, above = [] }: { query: string; above?: string[] }) {
  const [wantsMore, setWantsMore] = useState(false);
  const listed = useLiveQuery(sessions).value;
  const { value, error } = useLoad(query, async (signal) => {
    await new Promise((resolve) => setTimeout(resolve, pause));
    // One more than is shown tells whether there is a next page.
    return api.search(query, above.length + pageSize + 1, signal);
  });
  if (!value) return <Pending error={error} />;

  const fresh = value.filter(({ session }) => !above.includes(session.id));
  const page = fresh.slice(0, pageSize);
  // A session may have been renamed or deleted since the search.
  const current = listed && new Map(listed.map((session) => [session.id, session]));
  const hits = page.flatMap((hit) => {
    const session = current ? current.get(hit.session.id) : hit.session;
    return session ? { ...hit, session } : [];
  });
  const hasMore = fresh.length > pageSize;
  if (above.length + hits.length === 0 && !hasMore) return <p className="stand-in">{t.sidebar.noResults}</p>;
  return (
    <>
      <ul>
        {hits.map((hit) => (
          <Hit key={hit.session.id} hit={hit} query={query} />
        ))}
      </ul>
      {hasMore && !wantsMore && (
        <button type="button" className="button search-more" onClick={() => setWantsMore(true)}>
          {t.sidebar.moreResults}
        </button>
      )}
      {wantsMore && <SearchResults query={query} above={[...above, ...page.map(({ session }) => session.id)]} />}
    </>
  );
}

function Hit({ hit: { session, messageID, snippet, branchEnd }, query }: { hit: SearchHit; query: string }) {
  const address = { session: session.id, message: messageID, find: messageID && query, branch: branchEnd };
  const href = linkTo(address);
  return (
    <li>
      {/* The browser reports nothing when a link leads to the address that the page already has. */}
      <a className="search-hit" href={href} onClick={() => href === location.hash && navigate(address, "replaceState")}>
        <span className="clip strong">{titleOf(session)}</span>
        <Snippet text={snippet} query={query} />
        <small className="clip">
          {session.time.archived && `${t.sidebar.marks.archived} · `}
          {branchEnd && `${t.sidebar.elsewhere} · `}
          {folderName(session.project)} · {formatTime(session.time.updated)}
        </small>
      </a>
    </li>
  );
}

function Snippet({ text, query }: { text: string; query: string }) {
  const match = phrasePattern(query).exec(text);
  if (!match) return <span className="search-snippet">{text}</span>;
  return (
    <span className="search-snippet">
      {text.slice(0, match.index)}
      <mark>{match[0]}</mark>
      {text.slice(match.index + match[0].length)}
    </span>
  );
}
