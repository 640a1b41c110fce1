import { File, FilePlus } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { type Choice, findChoices } from "./choices";
import { fileName, type Project } from "./paths";
import "./quick-open.css";

interface Props {
  project: Project | null;
  /** Asks for the name of a new file, starting from this one. */
  newName?: string;
  /** The document in front. */
  current?: string;
  canCreate(path: string): Promise<boolean>;
  onChoose(choice: Choice): void;
  onClose(): void;
}

/** Finds a file by a few letters of its path, or names a new one. */
export function QuickOpen({ project, newName, current, canCreate, onChoose, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  const [query, setQuery] = useState(newName ?? "");
  const [active, setActive] = useState(0);
  const [shown, setShown] = useState<{ choices: Choice[]; error?: string }>();
  const search = useRef<Promise<Choice[]>>(null);
  /** A click's own target would not tell: a drag out of the dialog ends in a click on the backdrop too. */
  const pressedBackdrop = useRef(false);

  useLayoutEffect(() => {
    dialog.current?.showModal();
    if (newName) input.current?.setSelectionRange(0, newName.lastIndexOf("."));
  }, [newName]);

  useLayoutEffect(() => {
    if (!project) return setShown({ choices: [], error: t.files.noSession });
    const stale = new AbortController();
    const name = query.trim();
    search.current = Promise.all([findChoices(project, name, current, stale.signal), canCreate(name)]).then(
      ([found, creatable]) => {
        const created = creatable && !found.some(({ path }) => path === name) ? [{ path: name, create: true }] : [];
        return newName ? [...created, ...found.filter(({ path }) => path === name)] : [...found, ...created];
      },
    );
    search.current.then(
      (choices) => stale.signal.aborted || setShown({ choices }),
      (error) => stale.signal.aborted || setShown({ choices: [], error: explain(error) }),
    );
    return () => stale.abort();
  }, [project, query, newName, current, canCreate]);

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  // The dialog's own close event arrives late, and would close the next dialog too.
  function close() {
    dialog.current?.close();
    onClose();
  }

  function choose(choice: Choice | undefined) {
    if (!choice || !dialog.current?.open) return;
    close();
    onChoose(choice);
  }

  async function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    const count = shown?.choices.length || 1;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      setActive((active + (event.key === "ArrowDown" ? 1 : count - 1)) % count);
    }
    if (event.key !== "Enter") return;
    // Closing returns the focus to the previous element, which must not receive this key.
    event.preventDefault();
    // A quick typist presses Enter while the list still shows an earlier query's files.
    choose((await search.current?.catch(() => []))?.[active]);
  }

  const title = newName ? t.files.newFile : t.files.quickOpen;
  return (
    <dialog
      ref={dialog}
      className="quick-open"
      aria-label={title}
      onCancel={close}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => {
        pressedBackdrop.current = event.target === dialog.current;
      }}
      onClick={() => pressedBackdrop.current && close()}
    >
      <input
        ref={input}
        role="combobox"
        aria-label={title}
        aria-expanded={Boolean(shown?.choices.length)}
        aria-controls={id}
        aria-activedescendant={shown?.choices[active] && `${id}-${active}`}
        placeholder={t.files.placeholder}
        spellCheck={false}
        autoCapitalize="off"
        maxLength={256}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
        }}
      />
      <div id={id} role="listbox" aria-label={t.files.title} hidden={!shown?.choices.length}>
        {shown?.choices.map((choice, index) => (
          <button
            type="button"
            role="option"
            key={choice.path}
            id={`${id}-${index}`}
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => choose(choice)}
          >
            {choice.create ? <FilePlus size={15} /> : <File size={15} />}
            <span>
              {choice.create ? t.files.create(choice.path) : fileName(choice.path)}
              {choice.line && `:${choice.line}`}
            </span>
            {!choice.create && <small>{choice.path.slice(0, choice.path.lastIndexOf(fileName(choice.path)))}</small>}
          </button>
        ))}
      </div>
      {shown?.choices.length === 0 && (
        <p role="status">{shown.error ?? (newName ? t.files.noKind : t.files.noMatch)}</p>
      )}
    </dialog>
  );
}
