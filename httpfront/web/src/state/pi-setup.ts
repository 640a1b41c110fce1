import { create } from "zustand";

const topics = ["easel.catalog", "easel.login", "easel.package-job"] as const;

export type SetupTopic = (typeof topics)[number];

/** Counts the events that say to read a part of Pi's set-up again. They carry nothing themselves. */
const useRevisions = create<Partial<Record<SetupTopic, number>>>(() => ({}));

export const useSetupRevision = (topic: SetupTopic): number => useRevisions((revisions) => revisions[topic] ?? 0);

/** Without an event's type it counts for all topics, as after events were missed. */
export function followSetup(type?: string): void {
  for (const topic of topics) {
    if (topic === (type ?? topic)) useRevisions.setState((revisions) => ({ [topic]: (revisions[topic] ?? 0) + 1 }));
  }
}
