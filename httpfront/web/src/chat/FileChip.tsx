import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import type { AttachedFile } from "../api/wire";
import { nameOf } from "../state/attached-files";
import { formatBytes } from "../ui/format";
import { openFile } from "../workbench";
import "./file-chip.css";

/** An attached file, which a click opens in the panel. */
export function FileChip({ file, children }: { file: AttachedFile; children?: ReactNode }) {
  return (
    <span className="file-chip">
      <button type="button" className="plain" title={file.path} onClick={() => openFile(file.path)}>
        <Paperclip size={13} />
        <span className="clip">{nameOf(file)}</span>
        <small>{formatBytes(file.size)}</small>
      </button>
      {children}
    </span>
  );
}
