import { Dialog } from "../ui/Dialog";
import { t } from "../ui/i18n";
import { asOnKeyboard } from "../ui/shortcuts";
import "./keys-dialog.css";

const sections = {
  [t.keys.anywhere]: {
    "Ctrl+K": t.keys.palette,
    "Ctrl+P": t.keys.open,
    "Ctrl+Alt+M": t.keys.note,
    "Ctrl+I": t.keys.composer,
    "Ctrl+J": t.keys.next,
    "Ctrl+Shift+O": t.keys.create,
    "Ctrl+B": t.keys.sidebar,
    "Ctrl+.": t.keys.panel,
    "Ctrl+Shift+M": t.panel.maximize,
  },
  [t.keys.writing]: {
    Enter: t.keys.send,
    "Alt+Enter": t.keys.followUp,
    "Shift+Enter": t.keys.newLine,
    Esc: t.keys.stop,
    "/ @ !": t.keys.prefixes,
  },
  [t.preview.label]: { "Ctrl+Alt+P": t.keys.pick },
  [t.keys.notebook]: { "Shift+Enter": t.keys.run, "Ctrl+Enter": t.keys.runInPlace },
};

export function KeysDialog() {
  return (
    <Dialog title={t.keys.title}>
      <div className="keys" tabIndex={0}>
        {Object.entries(sections).map(([heading, actions]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <dl>
              {Object.entries(actions).map(([keys, action]) => (
                <div key={keys}>
                  <dt>{action}</dt>
                  <dd>
                    <kbd>{asOnKeyboard(keys)}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
