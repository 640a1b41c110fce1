import { CircleAlert } from "lucide-react";
import { refreshDraft, useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { useShownState } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { explain, translated } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { stop } from "../session/actions";

/** Says when a Stop has had no effect, and when the conversation or the draft is not reaching the disk. */
export function ComposerBanners({ draftKey }: { draftKey: string }) {
  const { saveError } = useComposerState(draftKey);
  const { stuck, unsaved, unsavedCode, unsavedDetail } = useShownState() ?? {};
  const force = { label: t.composer.forceStop, run: () => stop(draftKey).catch(report) };
  return (
    <>
      {stuck && (
        <Banner icon={CircleAlert} warning action={stuck === "worker" ? force : undefined}>
          {t.composer.stuck[stuck]}
        </Banner>
      )}
      {unsaved && (
        <Banner icon={CircleAlert} warning>
          {t.composer.sessionNotSaved} {translated(unsavedCode, unsaved, unsavedDetail)}
        </Banner>
      )}
      {saveError !== undefined && (
        <Banner icon={CircleAlert} warning action={{ label: t.composer.saveAgain, run: () => refreshDraft(draftKey) }}>
          {t.composer.draftNotSaved} {explain(saveError)}
        </Banner>
      )}
    </>
  );
}
