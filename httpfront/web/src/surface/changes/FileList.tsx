import { Check } from "lucide-react";
import { useEffect, useRef } from "react";
import { VList, type VListHandle } from "virtua";
import { isTouchScreen } from "../../ui/device";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { t } from "../../ui/i18n";
import type { FileDiff } from "./file";

interface Props {
  files: FileDiff[];
  current?: FileDiff;
  seen: ReadonlySet<FileDiff>;
  onShow(file: FileDiff): void;
}

const rowHeight = isTouchScreen ? 44 : 24;

export function FileList({ files, current, seen, onShow }: Props) {
  const list = useRef<VListHandle>(null);
  const index = current ? files.indexOf(current) : 0;
  useEffect(() => void list.current?.scrollToIndex(index, { align: "nearest" }), [index]);
  return (
    <nav className="changes-files" aria-label={t.changes.files} style={{ flexBasis: files.length * rowHeight + 1 }}>
      <VList ref={list} className="virtual-list" data={files} itemSize={rowHeight}>
        {(file) => {
          const { status, undone } = file.info;
          return (
            <button
              key={file.path}
              type="button"
              style={{ height: rowHeight }}
              title={file.path}
              aria-current={file === current}
              data-undone={undone}
              onClick={() => onShow(file)}
            >
              <abbr data-status={status} title={t.changes.status[status]}>
                {status[0]?.toUpperCase()}
              </abbr>
              <span className="clip">
                <bdi>{file.path}</bdi>
              </span>
              {seen.has(file) && <Check size={13} aria-label={t.changes.seen} />}
              <ChangeCount {...file.info} />
            </button>
          );
        }}
      </VList>
    </nav>
  );
}
