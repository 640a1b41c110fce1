import type { RefObject } from "react";
import { type RangeMark, RangeMarks, textNodes } from "../../ui/RangeMarks";

interface Props {
  content: RefObject<HTMLElement | null>;
  selected: string[];
  notes: { number: number; elementIds: string[] }[];
}

export default function QuoteMarks({ content, selected, notes }: Props) {
  const quotes = [
    ...selected.map((id) => ({ id, number: undefined })),
    ...notes.flatMap(({ number, elementIds }) => elementIds.map((id) => ({ id, number }))),
  ];
  const find = (element: HTMLElement): RangeMark[] =>
    quotes.map(({ id, number }) => ({ number, range: rangeOf(element, id) }));
  return <RangeMarks content={content} find={find} version={JSON.stringify(quotes)} />;
}

function rangeOf(element: HTMLElement, id: string): Range {
  const [start = 0, end = 0] = id.split("-").map(Number);
  const range = new Range();
  let at = 0;
  for (const node of textNodes(element)) {
    if (at <= start && start < at + node.length) range.setStart(node, start - at);
    if (at < end && end <= at + node.length) range.setEnd(node, end - at);
    at += node.length;
  }
  return range;
}
