import { createContext, type ReactNode, use } from "react";
import { useLoad } from "../useLoad";
import { findPaths } from "./paths";

/** How a text reaches the project that it speaks of. Paths are as the text spells them. */
export interface ProjectLinks {
  /** Whether an absolute path is in the project. */
  contains(path: string): boolean;
  /** Shows a file. A line may follow its path, as in `a.go:12`. */
  open(target: string): void;
  /** Loads an image, and gives its URL. */
  image(path: string): Promise<string>;
  /** Puts a Mermaid diagram on the canvas. */
  addDiagram?(source: string): Promise<void>;
}

/** Without it, paths are plain text. */
export const Links = createContext<ProjectLinks | undefined>(undefined);

const isUsable = (links: ProjectLinks | undefined, target: string): links is ProjectLinks =>
  links !== undefined && (!target.startsWith("/") || links.contains(target));

const WithinLink = createContext(false);

/** Wraps a link's content, in which there may be no other link. */
export const Unlinked = ({ children }: { children: ReactNode }) => <WithinLink value>{children}</WithinLink>;

export function FileLink({ target, children }: { target: string; children: ReactNode }) {
  const links = use(Links);
  if (use(WithinLink)) return children;
  if (!isUsable(links, target)) return <span title={target}>{children}</span>;
  return (
    <a
      className="file-link"
      href={location.hash || "#"}
      title={target}
      draggable={false}
      onClick={(event) => {
        event.preventDefault();
        links.open(target);
      }}
    >
      <Unlinked>{children}</Unlinked>
    </a>
  );
}

/** Text in which each path of the project is a link. */
export function WithPaths({ text, inCode = false }: { text: string; inCode?: boolean }) {
  const links = use(Links);
  const pieces: ReactNode[] = [];
  let from = 0;
  for (const { start, target } of links ? findPaths(text, inCode) : []) {
    if (!isUsable(links, target)) continue;
    pieces.push(
      text.slice(from, start),
      <FileLink key={start} target={target}>
        {target}
      </FileLink>,
    );
    from = start + target.length;
  }
  return [...pieces, text.slice(from)];
}

/** An image of the project. Until it has loaded, or if it cannot, its description stands in. */
export function ProjectImage({ path, alt }: { path: string; alt: string }) {
  const links = use(Links);
  const { value: url } = useLoad(isUsable(links, path) ? path : undefined, async () => links?.image(path));
  return <FileLink target={path}>{url ? <img src={url} alt={alt || path} /> : alt || path}</FileLink>;
}
