import { ShieldQuestion, TriangleAlert } from "lucide-react";
import { useEffect, useRef, useSyncExternalStore } from "react";
import type { KernelPrompt } from "../../api/wire";
import { Banner } from "../../ui/Banner";
import { CopyButton } from "../../ui/CopyButton";
import { translated } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { pickKernel } from "./KernelTools";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";

interface Props {
  notebook: Notebook;
  kernel: Kernel;
}

/** What the kernel needs of the user. It stands outside the list, where the cell may be scrolled away. */
export function KernelNotices({ notebook, kernel }: Props) {
  const { waiting, problem, prompt } = useSyncExternalStore(kernel.subscribe, kernel.get);
  const command = problem?.command;
  return (
    <div className="notebook-notices">
      {waiting && (
        <Banner icon={ShieldQuestion} warning>
          {t.kernel.consent(waiting.choice.program)}
          <span className="notebook-choices">
            <button type="button" className="button primary" onClick={() => kernel.consent(true)}>
              {t.kernel.allow}
            </button>
            <button type="button" className="button" onClick={() => kernel.consent(false)}>
              {t.common.cancel}
            </button>
          </span>
        </Banner>
      )}
      {problem && !waiting && (
        <Banner icon={TriangleAlert} warning action={{ label: t.kernel.choose, run: () => pickKernel(kernel) }}>
          {translated(problem.code, problem.message)}
          {command && (
            <span className="notebook-command">
              <code>{command}</code>
              <CopyButton text={() => command} />
            </span>
          )}
        </Banner>
      )}
      {prompt && <Prompt key={prompt.id} notebook={notebook} kernel={kernel} prompt={prompt} />}
    </div>
  );
}

function Prompt({ notebook, kernel, prompt }: Props & { prompt: KernelPrompt }) {
  const field = useRef<HTMLInputElement>(null);
  // It takes the keyboard only from the notebook, and not from a cell that is being typed in.
  useEffect(() => {
    const input = field.current;
    const inNotebook = input?.closest(".editing-surface")?.contains(document.activeElement);
    if (inNotebook && kernel.wasAskedHere(prompt.runId) && !notebook.isTyping) input?.focus();
  }, [notebook, kernel, prompt.runId]);
  return (
    <form
      className="banner notebook-prompt"
      onSubmit={(event) => {
        event.preventDefault();
        void kernel.routes.command("input", { id: prompt.id, value: field.current?.value });
        notebook.reveal(true);
      }}
    >
      <label>
        <span>{t.kernel.asks(notebook.indexOf(kernel.runs.keyOf(prompt.runId)) + 1)}</span> <samp>{prompt.text}</samp>
        <input ref={field} className="field" type={prompt.password ? "password" : "text"} autoComplete="off" />
      </label>
      <button type="submit" className="button primary">
        {t.kernel.answer}
      </button>
    </form>
  );
}
