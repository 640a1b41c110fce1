import type { Phone } from "../../../api/wire";
import { t } from "../../../ui/i18n";

export function phoneTitle({ name, installed }: Phone): string {
  const title = name || t.devices.unnamed;
  return installed ? t.devices.installed(title) : title;
}
