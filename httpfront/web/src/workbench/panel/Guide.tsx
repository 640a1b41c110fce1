import { FileDiff, Globe, Keyboard, MessageSquarePlus, MousePointerClick, Play, Pointer } from "lucide-react";
import { isTouchScreen } from "../../ui/device";
import { t } from "../../ui/i18n";

const lines = [
  [MousePointerClick, t.guide.select],
  [MessageSquarePlus, t.guide.notes],
  [FileDiff, t.guide.changes],
  [Globe, t.guide.preview],
  [Play, t.guide.cells],
  [isTouchScreen ? Pointer : Keyboard, t.guide.keys],
] as const;

/** What an empty panel says that it is for. */
export function Guide() {
  return (
    <ul className="surface-guide">
      {lines.map(([Icon, line]) => (
        <li key={line}>
          <Icon size={16} aria-hidden /> {line}
        </li>
      ))}
    </ul>
  );
}
