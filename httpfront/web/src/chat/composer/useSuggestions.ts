import { api } from "../../api/routes";
import { useLoad } from "../../ui/useLoad";
import { findFiles } from "../../workbench";
import { loadCommands } from "../commands/load";
import { currentDirectory } from "../session/actions";
import type { Trigger } from "./completion";

export interface Suggestion {
  label: string;
  detail?: string;
}

export function useSuggestions(trigger: Trigger | undefined): Suggestion[] {
  const { sign, query = "" } = trigger ?? {};
  // Asking for Pi's commands may start a Pi, so nothing asks until a slash is typed.
  const commands = useLoad(sign === "/" ? currentDirectory() : undefined, () => api.commands(currentDirectory()));
  const builtIn = useLoad(sign === "/" ? sign : undefined, loadCommands).value?.descriptions;
  const files = useLoad(sign === "@" ? query : undefined, () => findFiles(query));
  if (sign !== "/") return (files.value ?? []).map((label) => ({ label }));

  const position = (name: string) => name.toLowerCase().indexOf(query.toLowerCase());
  return [builtIn?.page, commands.value, builtIn?.terminal]
    .flatMap((list) => list ?? [])
    .filter(({ name }) => position(name) >= 0)
    .sort((a, b) => Number(b.name === query) - Number(a.name === query) || position(a.name) - position(b.name))
    .map(({ name, description }) => ({ label: name, detail: description }));
}
