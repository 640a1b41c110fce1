import { type KeyboardEvent, useId, useState } from "react";
import { closeDialog, Dialog } from "./Dialog";
import { t } from "./i18n";
import { arrowTarget } from "./keys";
import { type Option, Options, optionID } from "./Options";
import { Pending } from "./Pending";
import { useLoad } from "./useLoad";

interface Props {
  title: string;
  /** Shown if `load` finds nothing at all. */
  empty: string;
  hint?: string;
  load(): Promise<Option[]>;
}

/** A dialog to choose one of a list, which is fetched as it opens. */
export function Picker({ title, empty, hint, load }: Props) {
  const id = useId();
  const { value: all, error } = useLoad(title, load);
  const [filter, setFilter] = useState("");
  const [moved, setMoved] = useState<number>();

  const options = (all ?? [])
    .filter(({ label, detail = "" }) => `${label} ${detail}`.toLowerCase().includes(filter.trim().toLowerCase()))
    .map((option) => ({
      ...option,
      pick() {
        closeDialog();
        option.pick();
      },
    }));
  const current = options.findLastIndex((option) => option.current);
  const active = moved ?? Math.max(current, 0);

  function onKeyDown(event: KeyboardEvent) {
    const target = arrowTarget(event, active, options.length);
    if (target !== undefined) setMoved(target);
    else if (event.key === "Enter") options[active]?.pick();
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={title}>
      {hint && <p>{hint}</p>}
      <input
        className="field"
        role="combobox"
        aria-label={t.common.filter}
        placeholder={t.common.filter}
        aria-expanded={options.length > 0}
        aria-controls={id}
        aria-activedescendant={options.length > 0 ? optionID(id, active) : undefined}
        value={filter}
        onChange={(event) => {
          setFilter(event.target.value);
          setMoved(0);
        }}
        onKeyDown={onKeyDown}
      />
      {!all && <Pending error={error} />}
      {all && options.length === 0 && <p className="stand-in">{all.length ? t.common.noMatch : empty}</p>}
      {options.length > 0 && <Options id={id} label={title} options={options} active={active} />}
    </Dialog>
  );
}
