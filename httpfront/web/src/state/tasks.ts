import { create, useStore } from "zustand";
import { api } from "../api/routes";
import type { ModelChoice, Task } from "../api/wire";
import { LiveQuery } from "./live-query";

/** Every task, those in the trash too, newest first. */
export const tasks = new LiveQuery<Task[]>(
  async () => ({ value: await api.tasks() }),
  (value) => value,
);

let refreshing: "no" | "once" | "again" = "no";

/** For each event about a task. Those that come during a request share the next one. */
export async function refreshTasks(): Promise<void> {
  const isFirst = refreshing === "no";
  refreshing = "again";
  if (!isFirst) return;
  while (refreshing === "again") {
    refreshing = "once";
    await tasks.refresh();
  }
  refreshing = "no";
}

export function useTask(id: string | undefined): Task | undefined {
  return useStore(tasks.store, ({ value }) => (id ? value?.find((task) => task.id === id) : undefined));
}

/**
 * Where a draft is to go, by its session: to a new task for each of these ways, whose model is the session's unless
 * it names another. With none, the session itself gets it.
 */
export const useWays = create<Record<string, ModelChoice[] | undefined>>(() => ({}));
