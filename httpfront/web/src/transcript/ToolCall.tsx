import {
  FilePen,
  FilePlus,
  FileText,
  Folder,
  type LucideIcon,
  Search,
  Shapes,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { lazy, memo, useRef } from "react";
import { Ansi } from "../ansi/Ansi";
import type { ToolPart } from "../api/chat";
import { words } from "../i18n";
import { CodeBlock } from "../markdown/CodeBlock";
import { openFile } from "../surface";
import { Fallback } from "../ui/Fallback";
import { Spinner } from "../ui/Pending";
import { Image } from "./Content";
import { useWhole } from "./deferred";
import { Fold } from "./Fold";
import { useFollow } from "./useFollow";

const Diff = lazy(() => import("./Diff"));

const t = words({
  en: { failed: "failed", exit: (code: number) => `exit ${code}`, open: "Open file" },
  zh: { failed: "失败", exit: (code: number) => `退出码 ${code}`, open: "打开文件" },
  pt: { failed: "falhou", exit: (code: number) => `código ${code}`, open: "Abrir arquivo" },
});

const icons = new Map<string, LucideIcon>([
  ["bash", SquareTerminal],
  ["read", FileText],
  ["write", FilePlus],
  ["edit", FilePen],
  ["grep", Search],
  ["find", Search],
  ["ls", Folder],
]);

const text = (value: unknown) => (typeof value === "string" ? value : "");

export const ToolCall = memo(function ToolCall({
  part,
  open,
  live,
}: {
  part: ToolPart;
  open?: boolean;
  live?: boolean;
}) {
  const { tool, state } = part;
  const running = live && (state.status === "pending" || state.status === "running");
  const Icon = icons.get(tool) ?? (tool.startsWith("surface_") ? Shapes : Wrench);
  const exit = typeof state.metadata?.exit === "number" ? state.metadata.exit : 0;
  return (
    <Fold
      id={part.id}
      open={open || (running && Boolean(state.metadata?.output)) || (tool === "edit" && state.status === "completed")}
      summary={
        <>
          {running ? <Spinner /> : <Icon size={14} />}
          <span className="strong">{tool}</span>
          <code className="clip">
            {text(state.input?.command ?? state.input?.pattern ?? state.input?.path).slice(0, 200)}
          </code>
          {(exit !== 0 || state.status === "error") && (
            <span className="is-failed">{exit ? t.exit(exit) : t.failed}</span>
          )}
        </>
      }
    >
      <Details part={part} />
    </Fold>
  );
});

function Details({ part }: { part: ToolPart }) {
  const { whole, pending } = useWhole(part);
  const { tool, state } = whole;
  const input = state.input ?? {};
  const path = text(input.filePath);
  const extension = path.split(".").at(-1);
  const output = state.error ?? state.output ?? text(state.metadata?.output);
  const diff = tool === "edit" ? text(state.metadata?.diff) : "";

  function body() {
    if (diff)
      return (
        <Fallback to={<CodeBlock code={diff} />}>
          <Diff patch={diff} />
        </Fallback>
      );
    if (tool === "bash")
      return <Output command={text(input.command)} output={output} running={state.status === "running"} />;
    if (state.status === "completed" && tool === "read") return <CodeBlock code={output} language={extension} />;
    if (state.status === "completed" && tool === "write")
      return <CodeBlock code={text(input.content)} language={extension} />;
    // The server repeats some arguments under the names that other clients read.
    const { filePath, oldString, newString, ...own } = input;
    return (
      <>
        <CodeBlock code={JSON.stringify(path ? own : input, null, 2)} language="json" />
        {output && <Output output={output} running={state.status === "running"} />}
      </>
    );
  }

  return (
    <div className="tool">
      {!(tool === "edit" && pending) && body()}
      {pending || (
        <div className="thumbnails">
          {state.attachments?.map((file) => (
            <Image key={file.id} part={file} />
          ))}
        </div>
      )}
      {path && state.status === "completed" && (
        <button type="button" className="plain tool-open" onClick={() => openFile(path)}>
          {t.open}
        </button>
      )}
    </div>
  );
}

function Output({ command, output, running }: { command?: string; output: string; running: boolean }) {
  const scroller = useRef<HTMLPreElement>(null);
  useFollow(scroller, running);
  return (
    <pre ref={scroller} className="output" tabIndex={0}>
      <samp>
        {command && <kbd>{command}</kbd>}
        <Ansi text={output} />
      </samp>
    </pre>
  );
}
