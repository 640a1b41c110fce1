import { CircleAlert, CircleCheck, ExternalLink } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import type { Login, LoginNotice, LoginPrompt } from "../../../api/wire";
import { CopyButton } from "../../../ui/CopyButton";
import { t } from "../../../ui/i18n";
import { Spinner } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { reveal } from "./Confirm";
import { Outcome } from "./Outcome";
import { setupApi } from "./routes";
import { useAttempt } from "./useAttempt";

/** The host's one login. It lives there, so a reloaded page or another browser goes on with it. */
export function LoginCard({ login }: { login: Login }) {
  const { id, state, notices, prompt, error } = login;
  const name = login.name ?? login.provider;
  const { attempt, isBusy, failure } = useAttempt();
  const dismiss = () => setupApi.dismissLogin(id);
  if (state === "succeeded") return <Outcome icon={CircleCheck} title={t.login.succeeded(name)} dismiss={dismiss} />;
  if (state !== "running") {
    return (
      <Outcome icon={CircleAlert} isFailure title={t.login.failed(name)} dismiss={dismiss}>
        <div className="setup-text">{state === "expired" ? t.login.expired : error}</div>
      </Outcome>
    );
  }

  const cancel = (
    <button type="button" className="button" onClick={singleClick(() => attempt(dismiss))}>
      {isBusy && <Spinner />} {t.common.cancel}
    </button>
  );
  const progress = notices.findLast(({ kind }) => kind === "progress")?.message;
  const isAtProvider = notices.some(({ kind }) => kind === "auth_url" || kind === "device_code");
  return (
    <section className="setup-card" aria-label={t.login.title(name)} ref={reveal}>
      <div className="strong">{t.login.title(name)}</div>
      {notices.map((notice, at) => notice.kind !== "progress" && <Notice key={at} notice={notice} />)}
      {failure}
      {prompt ? (
        <Prompt key={prompt.id} login={id} prompt={prompt} cancel={cancel} />
      ) : (
        <div className="setup-line">
          <Spinner />
          <span className="grow" role="status">
            {progress ?? (isAtProvider ? t.login.waiting : t.login.working)}
          </span>
          {cancel}
        </div>
      )}
    </section>
  );
}

function Notice({ notice: { kind, message, links = [], code } }: { notice: LoginNotice }) {
  return (
    <>
      {message && <div className="setup-text">{message}</div>}
      {code && (
        <>
          <div>{t.login.enterCode}</div>
          <div className="setup-line">
            <code className="device-code">{code}</code>
            <CopyButton text={() => code} />
          </div>
        </>
      )}
      {links.map(({ url, label }) => (
        <div key={url} className="setup-line">
          <a className={kind === "info" ? "button" : "button primary"} href={url} target="_blank" rel="noreferrer">
            {label ?? t.login.open(URL.canParse(url) ? new URL(url).host : url)} <ExternalLink size={14} />
          </a>
          <CopyButton text={() => url} />
        </div>
      ))}
    </>
  );
}

/** The answer is in no state, and the field has no name, so that neither React nor the browser keeps it. */
function Prompt({ login, prompt, cancel }: { login: string; prompt: LoginPrompt; cancel: ReactNode }) {
  const { kind, message, placeholder, options = [] } = prompt;
  const field = useRef<HTMLInputElement>(null);
  const fieldId = useId();
  // The button that began the login is gone. A code is pasted only after the link has been opened.
  useEffect(() => void (kind !== "manual_code" && field.current?.focus()), [kind]);
  const { attempt, failure } = useAttempt();
  const answer = (value: string) => attempt(() => setupApi.answerLogin(login, { promptID: prompt.id, value }));

  if (kind === "select") {
    return (
      <>
        <div className="setup-text">{message}</div>
        {options.map(({ id, label, description }) => (
          <button key={id} type="button" className="button login-option" onClick={singleClick(() => answer(id))}>
            {label} {description && <small>{description}</small>}
          </button>
        ))}
        {failure}
        <div className="form-buttons">{cancel}</div>
      </>
    );
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void answer(field.current?.value ?? "");
      }}
    >
      <label className="setup-text" htmlFor={fieldId}>
        {message}
      </label>
      <input
        ref={field}
        id={fieldId}
        className="field"
        type={kind === "secret" ? "password" : "text"}
        placeholder={placeholder}
        required={kind === "manual_code"}
        autoComplete="off"
        autoCapitalize="none"
        autoCorrect="off"
        spellCheck={false}
      />
      {kind !== "text" && <small>{kind === "secret" ? t.login.secretHint : t.login.remoteHint}</small>}
      {failure}
      <div className="form-buttons">
        {cancel}
        <button type="submit" className={kind === "manual_code" ? "button" : "button primary"}>
          {t.login.submit}
        </button>
      </div>
    </form>
  );
}
