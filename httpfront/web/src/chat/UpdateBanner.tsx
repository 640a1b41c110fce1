import { CircleArrowUp } from "lucide-react";
import { useUpdateStage } from "../state/update";
import { Banner } from "../ui/Banner";
import { t } from "../ui/i18n";

export function UpdateBanner() {
  const stage = useUpdateStage();
  if (!stage) return null;
  const reload = { label: t.update.reload, run: () => location.reload() };
  return (
    <Banner icon={CircleArrowUp} action={stage === "done" ? reload : undefined}>
      {t.update.stages[stage]}
    </Banner>
  );
}
