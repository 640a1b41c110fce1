import type { TreeNode } from "../../api/wire";

/** The tree depth first, as a list. Only a fork indents, so a long conversation stays flat. */
export function outline(nodes: TreeNode[]): { node: TreeNode; indent: number; startsBranch: boolean }[] {
  const children = Map.groupBy(nodes, ({ parentID }) => parentID ?? "");
  const below = (parentID: string, indent: number) => {
    const siblings = children.get(parentID) ?? [];
    const startsBranch = siblings.length > 1;
    return siblings.map((node) => ({ node, indent: indent + Number(startsBranch), startsBranch })).reverse();
  };
  const lines = [];
  const stack = below("", 0);
  for (let line = stack.pop(); line; line = stack.pop()) {
    lines.push(line);
    stack.push(...below(line.node.id, line.indent));
  }
  return lines;
}
