import { Bell, type LucideIcon, Palette, SlidersHorizontal, Smartphone } from "lucide-react";
import type { ComponentType } from "react";
import { t } from "../../ui/i18n";
import { Appearance } from "./Appearance";
import { DevicesSection } from "./devices/DevicesSection";
import { EaselSection } from "./easel/EaselSection";
import { Notifications } from "./notifications/Notifications";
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
  devices: { title: t.devices.title, icon: Smartphone, Content: DevicesSection },
  easel: { title: t.easel.title, icon: SlidersHorizontal, Content: EaselSection },
};
