import {
  Bell,
  KeyRound,
  type LucideIcon,
  Package,
  Palette,
  ShieldCheck,
  SlidersHorizontal,
  Smartphone,
} from "lucide-react";
import { t } from "../../ui/i18n";
import type { SectionName } from "./section-name";

export interface SectionLabel {
  title: string;
  icon: LucideIcon;
}

/** These are apart from the sections' content, so that the palette can list them without loading that. */
export const sectionLabels: Record<SectionName, SectionLabel> = {
  appearance: { title: t.appearance.title, icon: Palette },
  notifications: { title: t.alerts.title, icon: Bell },
  providers: { title: t.providers.title, icon: KeyRound },
  packages: { title: t.packages.title, icon: Package },
  trust: { title: t.trust.title, icon: ShieldCheck },
  devices: { title: t.devices.title, icon: Smartphone },
  easel: { title: t.easel.title, icon: SlidersHorizontal },
};
