import {
  Braces,
  FilePen,
  FilePlus,
  FileText,
  Folder,
  type LucideIcon,
  MousePointerClick,
  Play,
  Plug,
  Search,
  Shapes,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { lazy, memo, useRef } from "react";
import type { ToolPart } from "../../api/wire";
import { placeOf } from "../../state/renderings";
import { useDrawn } from "../../state/shown";
import { Ansi } from "../../ui/Ansi";
import { Fallback } from "../../ui/Fallback";
import { t } from "../../ui/i18n";
import { CodeBlock } from "../../ui/markdown/CodeBlock";
import { Spinner } from "../../ui/Pending";
import { projectLinks, UndoThisEdit } from "../../workbench";
import { Image } from "./Content";
import { useWhole, wholePart } from "./deferred";
import { Rendered, Subagents, startedBy } from "./extension-views";
import { Fold } from "./Fold";
import { failureOf, isInterrupted, text, titleOf } from "./step-title";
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
  ["preview_run", MousePointerClick],
  ["codemode", Braces],
]);

interface Props {
  part: ToolPart;
  open?: boolean;
  live?: boolean;
  /** Another call has made it. */
  nested?: boolean;
}

export const ToolCall = memo(function ToolCall({ part, open, live, nested }: Props) {
  const { tool, state } = part;
  const running = live && (state.status === "pending" || state.status === "running");
  const rendering = useDrawn(({ byPlace }) => byPlace.get(placeOf(part.messageID, part.callID, Boolean(running))));
  const Icon = icons.get(tool) ?? (tool.startsWith("surface_") ? Shapes : tool.startsWith("mcp_") ? Plug : Wrench);
  const icon = running ? <Spinner /> : <Icon size={14} />;
  const { name, argument } = titleOf(part);
  const reason = failureOf(part);
  const outcome = isInterrupted(part) ? (
    <small>{t.transcript.noResult}</small>
  ) : (
    reason && <span className="clip is-failed">{reason}</span>
  );
  const editId = text(state.metadata?.editId);
  const plain = (
    <Fold
      id={part.id}
      open={open || (running && Boolean(state.metadata?.output)) || (tool === "edit" && state.output !== undefined)}
      action={editId && <UndoThisEdit editId={editId} />}
      preview={<Screenshots calls={[part]} />}
      summary={
        <>
          {icon}
          <span className="strong">{name}</span>
          <code className="clip">{argument}</code>
          {outcome}
        </>
      }
    >
      <Details part={part} />
    </Fold>
  );
  return (
    <>
      {rendering ? (
        <Fallback to={plain}>
          <Rendered id={part.id} rendering={rendering} before={icon} after={outcome}>
            <Fold id={`data ${part.id}`} summary={t.steps.data}>
              <Details part={part} />
            </Fold>
          </Rendered>
        </Fallback>
      ) : (
        plain
      )}
      {state.calls && (
        <div className="steps">
          {state.calls.map((call) => (
            <ToolCall key={call.id} part={call} live={live} nested />
          ))}
        </div>
      )}
      {!nested && <Subagents where={startedBy(part)} />}
    </>
  );
});

/** A turn's first screenshot shows what was wrong, and its last ones the result. */
const maxScreenshots = 4;

/** What the agent saw in the app is for the user too, so it shows while its calls are folded. */
export function Screenshots({ calls }: { calls: ToolPart[] }) {
  const all = calls.filter(({ tool, state }) => tool === "preview_run" && state.attachments?.length);
  const shown = all.toSpliced(1, Math.max(0, all.length - maxScreenshots));
  return (
    shown.length > 0 && (
      <div className="thumbnails screenshots">
        {shown.map((call) => (
          <Attachments key={call.id} part={call} />
        ))}
      </div>
    )
  );
}

function Attachments({ part }: { part: ToolPart }) {
  const { whole, pending } = useWhole(part);
  if (pending) return <div className="thumbnail">{pending}</div>;
  return whole.state.attachments?.map((file) => <Image key={file.id} part={file} />);
}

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
  const output = isInterrupted(whole) ? t.transcript.noResultHint : outputOf(whole);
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
    if (state.output !== undefined && tool === "read") return code(outputOf, extension);
    if (state.status === "completed" && tool === "write")
      return code((call) => text(call.state.input?.content), extension);
    return (
      <>
        {tool === "codemode" ? code((call) => text(call.state.input?.code), "javascript") : code(argumentsOf, "json")}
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
