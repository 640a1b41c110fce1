import type { Token as AnyToken, Tokens } from "marked";
import {
  createContext,
  createElement,
  Fragment,
  lazy,
  memo,
  type ReactNode,
  use,
  useDeferredValue,
  useMemo,
  useRef,
} from "react";
import { Fallback } from "../Fallback";
import { CodeBlock } from "./CodeBlock";
import { lex, lexSlotted, type Token, wholeCode } from "./lex";
import { FileLink, ProjectImage, Unlinked, WithPaths } from "./links";
import { linkedPath } from "./paths";
import "./markdown.css";

const Formula = lazy(() => import("./Formula"));
const Diagram = lazy(() => import("./Diagram"));

/** Loads all the code of a block. Set where the text may have been cut short. */
const LoadCode = createContext<((block: Tokens.Code) => Promise<string>) | undefined>(undefined);
const Slots = createContext<readonly Node[] | undefined>(undefined);

interface Props {
  text: string;
  /** Loads all the text, if `text` may be only its beginning. */
  whole?(): Promise<string>;
  /** What the text's slots stand for. With these, the text is not searched for maths. */
  slots?: readonly Node[];
}

/**
 * Renders untrusted Markdown. Tokens become React elements, never HTML: raw HTML shows as text, links keep to
 * the web, mail and the project, and images are the project's or carry their own bytes.
 */
export const Markdown = memo(function Markdown({ text, whole, slots }: Props) {
  const shown = useDeferredValue(text);
  const tokens = useRef<Token[]>([]);
  const blocks = useMemo(() => {
    tokens.current = slots ? lexSlotted(shown) : lex(shown, tokens.current);
    return tokens.current.map((token, at) => <Block key={at} token={token} />);
  }, [shown, slots]);
  const loadCode = whole && (async (block: Tokens.Code) => wholeCode(block, tokens.current, await whole()));
  return (
    <div className="markdown">
      <LoadCode value={loadCode}>
        <Slots value={slots}>{blocks}</Slots>
      </LoadCode>
    </div>
  );
});

const Block = memo(({ token }: { token: Token }) => render(token));

/** Each kind is numbered by itself, so that an unfolded `details` stays so when a paragraph is added above it. */
export function renderAll(tokens: AnyToken[]): ReactNode {
  const counts = new Map<string, number>();
  return (tokens as Token[]).map((token) => {
    const kind = token.type === "element" ? token.tag : token.type;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return <Fragment key={`${kind} ${counts.get(kind)}`}>{render(token)}</Fragment>;
  });
}

function render(token: Token): ReactNode {
  switch (token.type) {
    case "paragraph":
      return <p>{renderAll(token.tokens)}</p>;
    case "heading":
      return createElement(`h${token.depth}`, null, renderAll(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, renderAll(token.tokens));
    case "br":
    case "hr":
      return createElement(token.type);
    case "list":
      return createElement(token.ordered ? "ol" : "ul", { start: token.start || undefined }, renderAll(token.items));
    case "list_item":
      return <li className={token.task ? "markdown-task" : undefined}>{renderAll(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return renderTable(token);
    case "code":
      return <Code token={token} />;
    case "codespan":
      return (
        <code>
          <WithPaths text={token.text} inCode />
        </code>
      );
    case "math":
      return (
        <Fallback to={token.raw}>
          <Formula tex={token.tex} display={token.display} />
        </Fallback>
      );
    case "element":
      return createElement(token.tag, token.props, token.tokens.length > 0 ? renderAll(token.tokens) : undefined);
    case "slot":
      return <Slot index={token.index} />;
    case "link":
      if (token.autolink) return renderLink(token.href, token.text);
      return renderLink(decodeEntities(token.href), renderAll(token.tokens));
    case "image":
      return renderImage(token);
    case "html":
      if (/^<br\s*\/?>$/i.test(token.raw)) return <br />;
      return createElement(token.block ? "p" : "span", { className: "markdown-html" }, token.raw.trimEnd());
    case "text":
      return token.tokens ? renderAll(token.tokens) : <WithPaths text={decodeEntities(token.text)} />;
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
  }
}

function Slot({ index }: { index: number }) {
  const node = use(Slots)?.[index];
  return <span ref={(span) => span?.replaceChildren(node ?? "")} />;
}

function Code({ token }: { token: Tokens.Code }) {
  const load = use(LoadCode);
  const language = token.lang?.split(/\s/)[0];
  const code = <CodeBlock code={token.text} language={language} whole={load && (() => load(token))} />;
  const isComplete = /(```|~~~)$/.test(token.raw.trimEnd());
  if (language !== "mermaid" || !isComplete) return code;
  return (
    <Fallback to={code}>
      <Diagram source={token.text}>{code}</Diagram>
    </Fallback>
  );
}

function renderImage({ href, text }: Tokens.Image): ReactNode {
  if (href.startsWith("data:image/")) return <img src={href} alt={text} />;
  const path = linkedPath(href);
  return path ? <ProjectImage path={path} alt={text} /> : renderLink(href, text || href);
}

function renderLink(href: string, label: ReactNode): ReactNode {
  const path = linkedPath(href);
  if (path) return <FileLink target={path}>{label}</FileLink>;
  if (!/^(https?|mailto):/i.test(href)) return <span title={href}>{label}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      <Unlinked>{label}</Unlinked>
    </a>
  );
}

function renderTable({ header, rows }: Tokens.Table): ReactNode {
  const renderRow = (cells: Tokens.TableCell[], key: number) => (
    <tr key={key}>
      {cells.map(({ header, align, tokens }, at) =>
        createElement(header ? "th" : "td", { key: at, style: { textAlign: align ?? "start" } }, renderAll(tokens)),
      )}
    </tr>
  );
  return (
    <div className="markdown-table" tabIndex={0}>
      <table>
        <thead>{renderRow(header, 0)}</thead>
        <tbody>{rows.map(renderRow)}</tbody>
      </table>
    </div>
  );
}

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<body>${entity}`, "text/html").body.textContent,
  );
}
