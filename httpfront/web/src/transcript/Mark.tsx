import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** One line about the state of things. */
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
