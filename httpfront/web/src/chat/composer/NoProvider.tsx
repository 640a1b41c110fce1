import { KeyRound } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "../../api/routes";
import { useShown } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { t } from "../../ui/i18n";

/** A login changes no session, so no event tells of it. The sidecar answers from its cache until Pi's files change. */
const checkMs = 2000;

/** Asking may start a Pi, so a folder that has had a model is not asked about again. */
const withModels = new Set<string>();

/** Says how to get a provider, for as long as the folder has no usable model. */
export default function NoProvider({ directory }: { directory: string }) {
  const [isMissing, setMissing] = useState(false);
  useEffect(() => {
    let [isMounted, wasMissing] = [true, false];
    async function watch() {
      while (isMounted && !withModels.has(directory)) {
        const { models } = await api.models(directory);
        if (isMounted) setMissing(models.length === 0);
        if (models.length > 0) {
          withModels.add(directory);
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
  }, [directory]);
  return isMissing && !withModels.has(directory) && <Banner icon={KeyRound}>{t.models.noProvider}</Banner>;
}
