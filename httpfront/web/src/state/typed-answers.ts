import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { questions } from "./sessions";

type TypedAnswers = Record<string, string>;

/**
 * What the user has typed into other extensions' questions, by the question's id. An answer may be a secret, so it is
 * stored only for this tab, and only while its question is open. It stays in memory after that, because a restarted
 * host lists no question until the terminal has named it again.
 */
export const useTypedAnswers = create<TypedAnswers>()(
  persist(() => ({}), {
    name: "easel.typed-answers",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
    partialize: (answers) => Object.fromEntries(Object.entries(answers).filter(([id]) => mayBeOpen(id))),
  }),
);

function mayBeOpen(id: string): boolean {
  return questions.value?.some((question) => question.id === id) ?? true;
}

/** Takes the answers of closed questions out of the storage. Setting the state is what writes it anew. */
export function dropClosedAnswers(): void {
  useTypedAnswers.setState({});
}
