import { useEffect, useLayoutEffect } from "react";
import { report } from "../../state/notices";
import { t } from "../../ui/i18n";
import { optionID } from "../../ui/Options";
import { Pending } from "../../ui/Pending";
import { openPalette, type PaletteRequest, scopes } from "../../ui/palette";
import { asOnKeyboard } from "../../ui/shortcuts";
import { type Entry, type Toggle, wrapped } from "./entry";
import { type Group, useGroups } from "./useGroups";
import "../filters.css";
import "./results.css";

interface Props extends PaletteRequest {
  /** That of the list. */
  id: string;
  query: string;
  /** How far the arrow keys have moved from the first entry. */
  steps: number;
  /** Chooses the active entry, once it is certain which that is. */
  entered: boolean;
  sidebar: Toggle;
  onCount(count: number): void;
  onNothingToEnter(): void;
  close(): void;
}

/** All of the palette below its text field. */
export function Results({
  id,
  scope,
  newName,
  query,
  steps,
  entered,
  sidebar,
  onCount,
  onNothingToEnter,
  close,
}: Props) {
  const groups = useGroups({ scope, newName }, query, sidebar);
  const entries = groups.flatMap((group) => group.entries);
  const active = wrapped(steps, entries.length);
  const isLoading = groups.some(({ loading }) => loading);
  const error = groups.find((group) => group.error)?.error;

  // An entry may move the focus, which a modal dialog would not allow. It may also draw, which an effect may not.
  function choose(entry: Entry) {
    close();
    Promise.resolve().then(entry.run).catch(report);
  }

  useLayoutEffect(() => onCount(entries.length), [onCount, entries.length]);

  useEffect(() => {
    document.getElementById(optionID(id, active))?.scrollIntoView({ block: "nearest" });
  }, [id, active, query, scope]);

  useLayoutEffect(() => {
    if (!entered || !isSettled(groups, steps)) return;
    const entry = entries[active];
    if (entry) choose(entry);
    else onNothingToEnter();
  });

  return (
    <>
      {!newName && (
        <div className="palette-scopes filters">
          {scopes.map((name) => (
            <button
              key={name}
              type="button"
              className="plain"
              tabIndex={-1}
              aria-pressed={name === scope}
              onClick={() => openPalette(name)}
            >
              {t.palette.scopes[name]}
            </button>
          ))}
          <kbd>{t.screen.keys.tab}</kbd>
        </div>
      )}
      <div id={id} role="listbox" aria-label={t.palette.scopes[scope]} tabIndex={0} hidden={entries.length === 0}>
        {groups
          .filter((group) => group.entries.length > 0)
          .map(({ name, entries: ofGroup }) => (
            // biome-ignore lint/a11y/useSemanticElements: a list box may hold only groups and options
            <div key={name} role="group" aria-label={name}>
              {scope === "all" && <small aria-hidden>{name}</small>}
              {ofGroup.map((entry) => {
                const at = entries.indexOf(entry);
                return (
                  <Row key={entry.key} id={optionID(id, at)} entry={entry} active={at === active} choose={choose} />
                );
              })}
            </div>
          ))}
      </div>
      {(error !== undefined || (isLoading && entries.length === 0)) && <Pending error={error} />}
      {entries.length === 0 && !isLoading && !error && (
        <p className="stand-in" role="status">
          {newName ? t.files.noKind : scope === "files" ? t.files.noMatch : t.common.noMatch}
        </p>
      )}
    </>
  );
}

/** A quick typist presses Enter before all results have come. Those that are missing matter only above the chosen one. */
function isSettled(groups: Group[], steps: number): boolean {
  let above = 0;
  for (const { entries, loading } of groups) {
    if (loading) return false;
    above += entries.length;
    if (steps >= 0 && steps < above) break;
  }
  return true;
}

function Row({ id, entry, active, choose }: { id: string; entry: Entry; active: boolean; choose(entry: Entry): void }) {
  const { icon: Icon, label, detail, aside, keys } = entry;
  return (
    <button type="button" id={id} role="option" tabIndex={-1} aria-selected={active} onClick={() => choose(entry)}>
      <Icon size={15} />
      <span className="clip">{label}</span>
      <small className="clip">{detail}</small>
      {aside && <small>{aside}</small>}
      {keys && <kbd>{asOnKeyboard(keys)}</kbd>}
    </button>
  );
}
