import type { Described } from "../../protocol";

/** Where an element was written, and the components that it is in. */
export type Origin = Pick<Described, "source" | "components">;

export const maxComponents = 8;
