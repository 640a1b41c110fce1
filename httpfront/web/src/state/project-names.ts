import { create } from "zustand";
import { folderName } from "./instance";
import { sessions } from "./sessions";

const useProjectNames = create<ReadonlyMap<string, string>>(() => new Map());

sessions.store.subscribe(({ value = [] }) =>
  useProjectNames.setState(nameProjects(value.map(({ project }) => project)), true),
);

/** Names each folder by as much of the end of its path as tells it from the others. */
export function nameProjects(folders: string[]): Map<string, string> {
  const names = new Map<string, string>();
  let unnamed = [...new Set(folders)];
  for (let depth = 1; unnamed.length > 0; depth++) {
    for (const [name, namesakes] of Map.groupBy(unnamed, (folder) => folderName(folder, depth))) {
      for (const folder of namesakes)
        if (namesakes.length === 1 || name === folderName(folder, depth + 1)) names.set(folder, name);
    }
    unnamed = unnamed.filter((folder) => !names.has(folder));
  }
  return names;
}

export const projectName = (project: string) => useProjectNames.getState().get(project) ?? folderName(project);

/** Undefined while there is only one project, which then needs no name. */
export function useProjectName(project: string | undefined): string | undefined {
  return useProjectNames((names) => (project && names.size > 1 ? names.get(project) : undefined));
}
