import type { LucideIcon } from "lucide-react";

interface Props {
  icon: LucideIcon;
  label: string;
  pressed?: boolean;
  onClick(): void;
}

export function Tool({ icon: Icon, label, pressed, onClick }: Props) {
  return (
    <button
      type="button"
      className="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon size={16} />
    </button>
  );
}
