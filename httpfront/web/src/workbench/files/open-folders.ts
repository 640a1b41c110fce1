import { create } from "zustand";
import { persist } from "zustand/middleware";

const maxFolders = 1000;

/** The absolute paths of the folders that are open in the tree, in every project. The latest opened is last. */
export const useOpenFolders = create<{ paths: string[] }>()(
  persist(() => ({ paths: [] as string[] }), { name: "easel.open-folders", version: 1 }),
);

export function toggleFolder(path: string): void {
  const wasOpen = useOpenFolders.getState().paths.includes(path);
  // Another tab may have opened folders since this one read the list.
  void useOpenFolders.persist.rehydrate();
  const others = useOpenFolders.getState().paths.filter((other) => other !== path);
  useOpenFolders.setState({ paths: wasOpen ? others : [...others, path].slice(-maxFolders) });
}
