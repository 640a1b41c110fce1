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
import type { ComponentType } from "react";
import { t } from "../../ui/i18n";
import { Appearance } from "./Appearance";
import { DevicesSection } from "./devices/DevicesSection";
import { EaselSection } from "./easel/EaselSection";
import { Notifications } from "./notifications/Notifications";
import { Packages } from "./pi/Packages";
import { ProjectTrust } from "./pi/ProjectTrust";
import { Providers } from "./pi/Providers";
import type { SectionName } from "./section-name";

interface Section {
  title: string;
  icon: LucideIcon;
  Content: ComponentType;
}

/** The sections of the settings, in the order in which they are listed. */
export const sections: Record<SectionName, Section> = {
  appearance: { title: t.appearance.title, icon: Palette, Content: Appearance },
  notifications: { title: t.alerts.title, icon: Bell, Content: Notifications },
  providers: { title: t.providers.title, icon: KeyRound, Content: Providers },
  packages: { title: t.packages.title, icon: Package, Content: Packages },
  trust: { title: t.trust.title, icon: ShieldCheck, Content: ProjectTrust },
  devices: { title: t.devices.title, icon: Smartphone, Content: DevicesSection },
  easel: { title: t.easel.title, icon: SlidersHorizontal, Content: EaselSection },
};
