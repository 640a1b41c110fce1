import { KeyRound } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import { isPhoneCode, storedKey, storeToken } from "./api/secret";
import { reconnectNow } from "./api/shared/events";
import { useRefusedToken } from "./api/signIn";
import { t } from "./ui/i18n";

/** This is not loaded lazily, since the server that answers now may be another program, which must not supply code. */
export function Locked() {
  const refused = useRefusedToken();
  const isCodeRefused = refused !== undefined && isPhoneCode(refused);
  const isPhone = storedKey()?.isPhone;
  return (
    <main className="splash locked">
      <KeyRound size={28} />
      <h1>{isCodeRefused ? t.locked.codeSpent : isPhone ? t.locked.phoneSignedOut : t.locked.title}</h1>
      {isCodeRefused || isPhone || location.protocol === "https:" ? (
        <p>{t.locked.addPhone}</p>
      ) : (
        <>
          <p>{t.locked.why}</p>
          <p>
            {t.locked.inPi} <code>/easel</code>
          </p>
          <p>
            {t.locked.serve} <code>pi-easel open</code>
          </p>
        </>
      )}
      <LinkForm refused={refused} />
    </main>
  );
}

/** An app on an iPhone's home screen has storage of its own, and neither a QR code nor a link can open it. */
function LinkForm({ refused }: { refused?: string }) {
  const [text, setText] = useState("");
  const [tried, setTried] = useState<{ token?: string; problem?: string }>({});

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const [, address = "", fragment] = /(\S*)#(\S+)/.exec(text) ?? [];
    const token = new URLSearchParams(fragment).get("token");
    if (!token) return setTried({ problem: t.locked.notALink });
    // The key that a code gives outlasts restarts, so it may live only at the HTTPS address that the code was made for.
    if (isPhoneCode(token) && address !== `${location.origin}/`) return setTried({ problem: t.locked.otherAddress });
    setTried({ token });
    storeToken(token);
    reconnectNow();
  }

  const problem = tried.token && tried.token === refused ? t.locked.linkRefused : tried.problem;
  return (
    <form onSubmit={submit}>
      <input
        className="field"
        inputMode="url"
        autoComplete="off"
        aria-label={t.locked.paste}
        placeholder={t.locked.paste}
        onChange={({ target }) => setText(target.value)}
      />
      <button type="submit" className="button primary">
        {t.locked.signIn}
      </button>
      {problem && (
        <p className="is-failed" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}
