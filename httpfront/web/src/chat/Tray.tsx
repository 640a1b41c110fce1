import { useComposerState } from "../state/drafts";
import { ConnectionBanner } from "./ConnectionBanner";
import { ComposerBanners } from "./composer/ComposerBanners";
import { sessionOf } from "./composer/draft-session";
import { LongPasteOffer } from "./composer/LongPaste";
import { ModelBanner } from "./composer/models";
import { Queue } from "./composer/Queue";
import { SessionBanners } from "./session/SessionBanners";
import { Widgets } from "./session/Widgets";
import { TaskControls } from "./tasks/TaskControls";
import { UpdateBanner } from "./UpdateBanner";
import "./tray.css";

/** The one box above the composer. All that needs saying there is a row of it, the most urgent first. */
export function Tray({ draftKey }: { draftKey: string }) {
  return (
    <div className="tray">
      <ConnectionBanner />
      <UpdateBanner />
      <ComposerBanners draftKey={draftKey} />
      <SessionBanners />
      <DraftBanners draftKey={draftKey} />
      <TaskControls draftKey={draftKey} />
      <Widgets />
      <Queue draftKey={draftKey} />
    </div>
  );
}

/** These are apart from the other rows, which need not be drawn again for each key. */
function DraftBanners({ draftKey }: { draftKey: string }) {
  const { draft } = useComposerState(draftKey);
  return (
    <>
      <ModelBanner target={() => sessionOf(draftKey)} draft={draft} />
      <LongPasteOffer draftKey={draftKey} text={draft.text} />
    </>
  );
}
