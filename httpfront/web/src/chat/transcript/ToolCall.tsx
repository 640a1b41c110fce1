import {
  FilePen,
  FilePlus,
  FileText,
  Folder,
  type LucideIcon,
  Play,
  Search,
  Shapes,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { lazy, memo, useRef } from "react";
import type { ToolPart } from "../../api/wire";
import { Ansi } from "../../ui/Ansi";
import { Fallback } from "../../ui/Fallback";
import { t } from "../../ui/i18n";
import { CodeBlock } from "../../ui/markdown/CodeBlock";
import { Spinner } from "../../ui/Pending";
import { projectLinks, UndoThisEdit } from "../../workbench";
import { Image } from "./Content";
import { useWhole, wholePart } from "./deferred";
import { Fold } from "./Fold";
import { useFollow } from "./useFollow";

const Diff = lazy(() => import("./Diff"));

const icons = new Map<string, LucideIcon>([
  ["bash", SquareTerminal],
  ["powershell", SquareTerminal],
  ["read", FileText],
  ["write", FilePlus],
  ["edit", FilePen],
  ["grep", Search],
  ["find", Search],
  ["ls", Folder],
  ["notebook_run", Play],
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
  const editId = text(state.metadata?.editId);
  return (
    <Fold
      id={part.id}
      open={open || (running && Boolean(state.metadata?.output)) || (tool === "edit" && state.status === "completed")}
      action={editId && <UndoThisEdit editId={editId} />}
      summary={
        <>
          {running ? <Spinner /> : <Icon size={14} />}
          <span className="strong">{tool}</span>
          <code className="clip">
            {text(state.input?.command ?? state.input?.pattern ?? state.input?.path).slice(0, 200)}
          </code>
          {(exit !== 0 || state.status === "error") && (
            <span className="is-failed">{exit ? t.transcript.exit(exit) : t.transcript.callFailed}</span>
          )}
        </>
      }
    >
      <Details part={part} />
    </Fold>
  );
});

const outputOf = ({ state }: ToolPart) => state.error ?? state.output ?? text(state.metadata?.output);

function argumentsOf({ state }: ToolPart): string {
  // The server repeats some arguments under the names that other clients read.
  const { filePath, oldString, newString, ...own } = state.input ?? {};
  return JSON.stringify(text(filePath) ? own : (state.input ?? {}), null, 2);
}

function Details({ part }: { part: ToolPart }) {
  const { whole, pending } = useWhole(part);
  const { tool, state } = whole;
  const input = state.input ?? {};
  const path = text(input.filePath);
  const extension = path.split(".").at(-1);
  const output = outputOf(whole);
  const diff = tool === "edit" ? text(state.metadata?.diff) : "";
  const line = Number(state.metadata?.firstChangedLine ?? input.offset);

  const code = (of: (call: ToolPart) => string, language?: string) => (
    <CodeBlock code={of(whole)} language={language} whole={() => wholePart(whole).then(of)} />
  );

  function body() {
    if (diff)
      return (
        <Fallback to={<CodeBlock code={diff} />}>
          <Diff part={part} file={path} patch={diff} />
        </Fallback>
      );
    if (tool === "bash" || tool === "powershell")
      return <Output command={text(input.command)} output={output} running={state.status === "running"} />;
    if (state.status === "completed" && tool === "read") return code(outputOf, extension);
    if (state.status === "completed" && tool === "write")
      return code((call) => text(call.state.input?.content), extension);
    return (
      <>
        {code(argumentsOf, "json")}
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
        <button
          type="button"
          className="plain tool-open"
          onClick={() => projectLinks.open(line ? `${path}:${line}` : path)}
        >
          {t.transcript.openFile}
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
