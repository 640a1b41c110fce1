import { createStore } from "zustand";
import type { Project } from "./paths";

/** The session that this tab shows, and its folder. */
export const shownProject = createStore<Project | null>(() => null);
