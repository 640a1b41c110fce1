/** The sections of the settings. `sections.ts` has their content, which is loaded later. */
export type SectionName = "appearance" | "notifications" | "providers" | "packages" | "trust" | "devices" | "easel";
