import { File, Icon } from "lucide-react";
import type { SurfaceSource } from "../../surface/contract";

export function SourceIcon({ source }: { source: SurfaceSource | undefined }) {
  return source ? <Icon size={15} iconNode={[["path", { d: source.icon, key: "icon" }]]} /> : <File size={15} />;
}
