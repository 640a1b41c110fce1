import type { Token as AnyToken, Tokens } from "marked";
import { createElement, Fragment, lazy, memo, type ReactNode, useDeferredValue, useMemo, useRef } from "react";
import { Fallback } from "../ui/Fallback";
import { CodeBlock } from "./CodeBlock";
import { lex, type Token } from "./lex";
import "./markdown.css";

const Formula = lazy(() => import("./Formula"));

/**
 * Renders untrusted Markdown. Tokens become React elements, never HTML: raw HTML shows as text, links keep to
 * the web and mail, and only images that carry their own bytes are shown.
 */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const shown = useDeferredValue(text);
  const tokens = useRef<Token[]>([]);
  const blocks = useMemo(() => {
    tokens.current = lex(shown, tokens.current);
    return tokens.current.map((token, at) => <Block key={at} token={token} />);
  }, [shown]);
  return <div className="markdown">{blocks}</div>;
});

const Block = memo(({ token }: { token: Token }) => render(token));

function renderAll(tokens: AnyToken[]): ReactNode {
  return tokens.map((token, at) => <Fragment key={at}>{render(token as Token)}</Fragment>);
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
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0]} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "math":
      return (
        <Fallback to={token.raw}>
          <Formula tex={token.tex} display={token.display} />
        </Fallback>
      );
    case "link":
      if (token.autolink) return renderLink(token.href, token.text);
      return renderLink(decodeEntities(token.href), renderAll(token.tokens));
    case "image":
      if (token.href.startsWith("data:image/")) return <img src={token.href} alt={token.text} />;
      return renderLink(token.href, token.text || token.href);
    case "html":
      if (/^<br\s*\/?>$/i.test(token.raw)) return <br />;
      return token.block ? <p className="markdown-html">{token.raw.trimEnd()}</p> : token.raw;
    case "text":
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
  }
}

function renderLink(href: string, label: ReactNode): ReactNode {
  if (!/^(https?|mailto):/i.test(href)) return <span title={href}>{label}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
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
