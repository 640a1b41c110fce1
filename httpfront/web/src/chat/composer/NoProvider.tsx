import { KeyRound } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "../../api/routes";
import { useSetupRevision } from "../../state/pi-setup";
import { useShown } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { t } from "../../ui/i18n";
import { openSettings } from "../settings/open";

/** No event tells of a login in a terminal. The sidecar answers from its cache until Pi's files change. */
const checkMs = 2000;

/** Asking may start a Pi, so a folder that has had a model is not asked about again until the catalog changes. */
const withModels = new Map<string, number>();

/** Leads to the providers, for as long as the folder has no usable model. */
export default function NoProvider({ directory }: { directory: string }) {
  const [isMissing, setMissing] = useState(false);
  const revision = useSetupRevision("easel.catalog");
  useEffect(() => {
    let [isMounted, wasMissing] = [true, false];
    async function watch() {
      while (isMounted && withModels.get(directory) !== revision) {
        const { models } = await api.models(directory);
        if (isMounted) setMissing(models.length === 0);
        if (models.length > 0) {
          withModels.set(directory, revision);
          return wasMissing && useShown.getState()?.state.refresh();
        }
        wasMissing = true;
        await new Promise((resolve) => setTimeout(resolve, checkMs));
      }
    }
    watch().catch(() => isMounted && setMissing(false)); // a send will say what is wrong
    return () => {
      isMounted = false;
    };
  }, [directory, revision]);
  if (!isMissing || withModels.get(directory) === revision) return null;
  return (
    <Banner icon={KeyRound} action={{ label: t.providers.connect, run: () => openSettings("providers") }}>
      {t.models.noProvider}
    </Banner>
  );
}
