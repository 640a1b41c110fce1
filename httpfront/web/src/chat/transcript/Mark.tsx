import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** A status line in the transcript, with an icon. */
export function Mark({
  icon: Icon,
  tone = "",
  children,
}: {
  icon: LucideIcon;
  tone?: "" | "warning" | "danger";
  children: ReactNode;
}) {
  return (
    <p className={`mark ${tone}`}>
      <Icon size={14} />
      <span>{children}</span>
    </p>
  );
}
