import { report } from "../../state/notices";
import type { ProjectLinks } from "../../ui/markdown/links";
import { shownProject } from "./project";

const load = () => import("./links");

/** Connects text in the conversation to the project on screen. */
export const projectLinks = {
  contains: (path) => path.startsWith(`${shownProject.getState()?.directory}/`),
  open: (target, folder?: string) =>
    void load()
      .then(({ openTarget }) => openTarget(target, folder))
      .catch(report),
  image: async (path) => (await load()).projectImage(path),
  addDiagram: async (source) => (await load()).addDiagram(source).catch(report),
} satisfies ProjectLinks;
