import type { Project } from "../files/paths";
import { Store } from "./store";

/** The session that this tab shows, and its folder. */
export const shownProject = new Store<Project | null>(null);
