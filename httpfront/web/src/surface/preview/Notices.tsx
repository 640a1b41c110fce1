/** What a preview says above the app, and in its place. */

import { MousePointerClick, ServerOff } from "lucide-react";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import type { AppDialog, AppDialogAnswer } from "../../api/wire";
import { CopyButton } from "../../ui/CopyButton";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import type { Preview } from "./preview";
import { parseURL } from "./urls";

interface Props {
  preview: Preview;
}

export function useDisplay({ display }: Preview) {
  return useSyncExternalStore(display.subscribe, display.get);
}

/** The questions that wait for the user, and why the app is shown as it is. */
export function Notices({ preview }: Props) {
  const { status, needsOwnOrigin } = preview.get();
  const { tab, noBrowser } = useDisplay(preview);
  const withheld = status?.withheld ?? [];
  return (
    <>
      {withheld.length > 0 && (
        <Notice key={withheld.join()} dismiss={t.preview.doNotAllow} text={t.preview.wantsFiles(withheld.join(", "))}>
          <Allow onClick={() => preview.refresh({ allow: withheld })} />
        </Notice>
      )}
      {tab?.blocked && (
        <Notice key={tab.blocked} text={t.preview.wantsSite(parseURL(tab.blocked)?.host ?? "")}>
          <button type="button" className="button" onClick={() => preview.display.live?.go("blocked")}>
            {t.preview.goOn}
          </button>
        </Notice>
      )}
      {noBrowser && status?.live && <Notice text={t.preview.noBrowser} />}
      {needsOwnOrigin && tab && !tab.blocked && <Notice text={t.preview.turnedLive} />}
    </>
  );
}

const readingMs = 600;

/** It waits a moment, so that a page cannot add a file to the question just as the user clicks. */
function Allow({ onClick }: { onClick(): void }) {
  const [isReady, setReady] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setReady, readingMs, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    <button type="button" className="button" disabled={!isReady} onClick={onClick}>
      {t.preview.allow}
    </button>
  );
}

function Notice({
  text,
  dismiss = t.common.close,
  children,
}: {
  text: string;
  dismiss?: string;
  children?: ReactNode;
}) {
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
  return (
    <div className="preview-notice" role="status">
      <span>{text}</span>
      {children}
      <button type="button" className="button" onClick={() => setDismissed(true)}>
        {dismiss}
      </button>
    </div>
  );
}

/** What lies over the app: why it cannot be shown, its own dialog, or that the agent is using it. */
export function Cover({ preview }: Props) {
  const { refusal, status } = preview.get();
  const { tab, failure, unreachable, noBrowser } = useDisplay(preview);
  if (refusal) return <Obstacle>{explain(refusal)}</Obstacle>;
  if (status?.down) return <Obstacle>{t.preview.down(preview.target)}</Obstacle>;
  if (unreachable && noBrowser) {
    const forward = `ssh -L ${status?.port}:127.0.0.1:${status?.port} HOST`;
    return (
      <Obstacle>
        {t.preview.unreachable(status?.port ?? 0)} <code>{forward}</code> <CopyButton text={() => forward} />
      </Obstacle>
    );
  }
  if (failure || tab?.crashed)
    return (
      <Obstacle onRetry={() => preview.display.open()}>
        {failure ? t.preview.failed(failure.message) : t.preview.crashed}
      </Obstacle>
    );
  if (tab?.dialog) return <Question dialog={tab.dialog} onAnswer={(answer) => preview.display.live?.answer(answer)} />;
  if (tab && !tab.address && !tab.blocked) return <p className="preview-obstacle">{t.panel.loading}</p>;
  if (!tab?.driven) return null;
  return (
    <p className="preview-driven" role="status">
      <MousePointerClick size={14} aria-hidden /> {t.preview.driven}
    </p>
  );
}

function Obstacle({ children, onRetry }: { children: ReactNode; onRetry?(): void }) {
  return (
    <div className="preview-obstacle" role="alert">
      <ServerOff size={28} aria-hidden />
      <p>{children}</p>
      {onRetry && (
        <button type="button" className="button" onClick={onRetry}>
          {t.common.tryAgain}
        </button>
      )}
    </div>
  );
}

/** The app's own `alert`, `confirm` or `prompt`. It says whose it is, so that it cannot pass for Easel's. */
function Question({ dialog, onAnswer }: { dialog: AppDialog; onAnswer(answer: AppDialogAnswer): void }) {
  const [text, setText] = useState(dialog.text ?? "");
  const focusFirst = (form: HTMLFormElement | null) => {
    // The keyboard stays where it is unless the user was working in the app.
    if (document.activeElement?.closest(".preview-live"))
      form?.querySelector<HTMLElement>("input, [type=submit]")?.focus();
  };
  return (
    <form
      className="preview-question"
      aria-label={t.preview.appSays}
      ref={focusFirst}
      onSubmit={(event) => {
        event.preventDefault();
        onAnswer({ accept: true, text });
      }}
    >
      <strong>{t.preview.appSays}</strong>
      <p>{dialog.kind === "beforeunload" ? t.preview.leavePage : dialog.message}</p>
      {dialog.kind === "prompt" && (
        <input aria-label={dialog.message} value={text} onChange={({ target }) => setText(target.value)} />
      )}
      <footer>
        {dialog.kind !== "alert" && (
          <button type="button" className="button" onClick={() => onAnswer({ accept: false })}>
            {t.common.cancel}
          </button>
        )}
        <button type="submit" className="button primary">
          {t.preview.ok}
        </button>
      </footer>
    </form>
  );
}
