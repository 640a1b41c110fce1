import { Send, TriangleAlert } from "lucide-react";
import type { Committed } from "../../../api/wire";
import { Ansi } from "../../../ui/Ansi";
import { Banner } from "../../../ui/Banner";
import { closeDialog, Dialog } from "../../../ui/Dialog";
import { plainText } from "../../../ui/escapes";
import { t } from "../../../ui/i18n";
import { Pending } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import type { ChangesRoutes } from "../routes";

export function CommitDone({ commit, files, indexFailure, branch }: Committed) {
  return (
    <Dialog title={t.commit.done}>
      <div className="commit">
        <p role="status">{t.commit.made(files.length, commit.slice(0, 7), branch)}</p>
        {indexFailure && (
          <Banner icon={TriangleAlert} warning>
            {t.commit.indexFailure(indexFailure)}
          </Banner>
        )}
        <div className="form-buttons">
          <button type="button" className="button primary" ref={(button) => button?.focus()} onClick={closeDialog}>
            {t.commit.close}
          </button>
        </div>
      </div>
    </Dialog>
  );
}

/** If git or a hook has refused the commit, the error's message is what they printed. */
export function CommitFailure({ routes, error }: { routes: ChangesRoutes; error: unknown }) {
  const { code, message } = Object(error) as { code?: string; message: string };
  if (code !== "commit-failed") return <Pending error={error} />;
  async function send() {
    const output = plainText(message);
    const fence = "`".repeat(Math.max(2, ...(output.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    await routes.prompt(`${t.commit.askToFix}\n\n${fence}\n${output}\n${fence}`);
    closeDialog();
  }
  return (
    <div className="commit-failure" role="alert">
      <div className="commit-options">
        <span className="grow is-failed">{t.commit.failed}</span>
        <button type="button" className="button" onClick={singleClick(send)}>
          <Send size={14} /> {t.commit.sendToAgent}
        </button>
      </div>
      <pre tabIndex={0}>
        <Ansi text={message} />
      </pre>
    </div>
  );
}
