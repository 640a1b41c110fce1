import { ChevronDown } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { t } from "../../ui/i18n";

/** A question's options. Many browsers hide scrollbars, so it says how many are still below. */
export function OptionList({ children }: { children: ReactNode }) {
  const list = useRef<HTMLDivElement>(null);
  const [below, setBelow] = useState(0);

  useEffect(() => {
    const element = list.current;
    if (!element) return;
    const count = () => {
      const end = element.getBoundingClientRect().bottom + 2; // a scroll position is rounded
      setBelow([...element.children].filter((option) => option.getBoundingClientRect().bottom > end).length);
    };
    const resizes = new ResizeObserver(count);
    resizes.observe(element);
    element.addEventListener("scroll", count);
    return () => resizes.disconnect();
  }, []);

  const scrollOn = () => list.current?.scrollBy({ top: 0.7 * list.current.clientHeight, behavior: "smooth" });
  return (
    <div className="question-options">
      <div ref={list}>{children}</div>
      {below > 0 && (
        <button type="button" className="plain more-options" onClick={scrollOn}>
          {t.question.moreOptions(below)} <ChevronDown size={16} />
        </button>
      )}
    </div>
  );
}
