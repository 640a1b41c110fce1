import { useStore } from "zustand";
import { t } from "../../ui/i18n";
import { openPalette } from "../../ui/palette";
import { sourceFor, sources } from "../documents/sources";
import { FileTree } from "../files/FileTree";
import { openFile } from "../files/opening";
import type { Project } from "../files/paths";
import { Guide } from "./Guide";
import { SourceIcon } from "./SourceIcon";

interface Props {
  project: Project | null;
  current: string[];
  /** Over the documents, when there are some. */
  floating: boolean;
  onClose(): void;
}

/** The project's files, and a button for each kind of document that can be made. */
export function Explorer({ project, current, floating, onClose }: Props) {
  const kinds = useStore(sources).filter((source) => source.blank);
  if (!project) return <p className="surface-message">{t.files.noSession}</p>;
  return (
    <nav
      className="surface-explorer"
      aria-label={t.panel.files}
      data-floating={floating}
      onKeyDown={(event) => {
        if (event.key !== "Escape" || !floating) return;
        event.stopPropagation();
        onClose();
      }}
    >
      {!floating && <Guide />}
      <div className="surface-kinds">
        {kinds.map((source) => (
          <button
            type="button"
            className="button"
            key={source.id}
            onClick={() => openPalette("files", source.blank?.name)}
          >
            <SourceIcon source={source} />
            {t.panel.create(source.label)}
          </button>
        ))}
      </div>
      <FileTree
        key={project.directory}
        project={project}
        current={current}
        icon={(path) => <SourceIcon source={sourceFor(path)} />}
        onOpen={(path) => {
          openFile(path);
          onClose();
        }}
      />
    </nav>
  );
}
