import { Check } from "lucide-react";
import { useEffect, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";

export interface Option {
  label: string;
  detail?: string;
  current?: boolean;
  strong?: boolean;
  indent?: number;
  pick(): void;
}

interface Props {
  id: string;
  label: string;
  options: Option[];
  active: number;
}

export const optionID = (list: string, at: number) => `${list}-${at}`;

/** A list that is controlled by keys in a text field, which keeps the focus. */
export function Options({ id, label, options, active }: Props) {
  const list = useRef<VirtualizerHandle>(null);
  useEffect(() => {
    list.current?.scrollToIndex(Math.max(active, 0), { align: "nearest" });
  }, [active]);
  return (
    <div
      id={id}
      role="listbox"
      aria-label={label}
      tabIndex={0}
      className="option-list virtual-list"
      onMouseDown={(event) => event.preventDefault()}
    >
      <Virtualizer ref={list} data={options} itemSize={32}>
        {(option, at) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the text field takes the keys
          <div
            key={at}
            id={optionID(id, at)}
            role="option"
            tabIndex={-1}
            aria-selected={at === active}
            aria-current={option.current}
            style={{ marginInlineStart: Math.min(option.indent ?? 0, 8) * 16 }}
            className="option-row"
            onClick={option.pick}
          >
            <span className={option.strong ? "clip strong" : "clip"}>{option.label}</span>
            <small className="clip">{option.detail}</small>
            {option.current && <Check size={14} />}
          </div>
        )}
      </Virtualizer>
    </div>
  );
}
