import type { ComponentType } from "react";
import { Appearance } from "./Appearance";
import { DevicesSection } from "./devices/DevicesSection";
import { EaselSection } from "./easel/EaselSection";
import { Notifications } from "./notifications/Notifications";
import { Packages } from "./pi/Packages";
import { ProjectTrust } from "./pi/ProjectTrust";
import { Providers } from "./pi/Providers";
import { type SectionLabel, sectionLabels } from "./section-labels";
import type { SectionName } from "./section-name";

interface Section extends SectionLabel {
  Content: ComponentType;
}

/** The sections of the settings, in the order in which they are listed. */
export const sections: Record<SectionName, Section> = {
  appearance: { ...sectionLabels.appearance, Content: Appearance },
  notifications: { ...sectionLabels.notifications, Content: Notifications },
  providers: { ...sectionLabels.providers, Content: Providers },
  packages: { ...sectionLabels.packages, Content: Packages },
  trust: { ...sectionLabels.trust, Content: ProjectTrust },
  devices: { ...sectionLabels.devices, Content: DevicesSection },
  easel: { ...sectionLabels.easel, Content: EaselSection },
};
