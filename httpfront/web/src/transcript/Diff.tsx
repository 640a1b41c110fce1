import { parsePatch, type StructuredPatchHunk } from "diff";
import { CodeBlock } from "../markdown/CodeBlock";
import "./diff.css";

interface Line {
  number: number;
  text: string;
}

/** Lines that are the same on both sides, or lines that were replaced. */
interface Block {
  changed: boolean;
  before: Line[];
  after: Line[];
}

/** A unified diff: side by side where there is room, in one column where there is not. */
export default function Diff({ patch }: { patch: string }) {
  const hunks = readHunks(patch);
  if (hunks.length === 0) return <CodeBlock code={patch} language="diff" />;
  return (
    <div className="diff" tabIndex={0}>
      {hunks.map((hunk) => (
        <div key={`${hunk.oldStart} ${hunk.newStart}`} className="diff-hunk">
          {toBlocks(hunk).map(({ changed, before, after }) => (
            <div key={`${before[0]?.number} ${after[0]?.number}`} className="diff-block">
              <Side name="before" tag={changed ? "del" : "div"} lines={before} />
              <Side name="after" tag={changed ? "ins" : "div"} lines={after} />
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}

function Side({ name, tag: Tag, lines }: { name: string; tag: "del" | "ins" | "div"; lines: Line[] }) {
  return lines.map(({ number, text }) => (
    <Tag key={number} className={`diff-line ${name}`} data-number={number}>
      {text}
    </Tag>
  ));
}

// Older versions of Pi stored only a diff of their own form, which is shown as it is.
function readHunks(patch: string): StructuredPatchHunk[] {
  try {
    return parsePatch(patch).flatMap(({ hunks }) => hunks);
  } catch {
    return [];
  }
}

function toBlocks({ lines, oldStart, newStart }: StructuredPatchHunk): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const [sign, text] = [line[0], line.slice(1)];
    if (sign === "\\") continue; // No newline at end of file
    const changed = sign === "+" || sign === "-";
    let block = blocks.at(-1);
    if (block?.changed !== changed) {
      block = { changed, before: [], after: [] };
      blocks.push(block);
    }
    if (sign !== "+") block.before.push({ number: oldStart++, text });
    if (sign !== "-") block.after.push({ number: newStart++, text });
  }
  return blocks;
}
