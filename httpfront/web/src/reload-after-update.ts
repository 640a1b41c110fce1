import { editorID } from "./chat/composer/focus";
import { instance } from "./state/instance";
import { updateStage } from "./state/update";
import { unsavedDocuments, unsentSelections } from "./workbench";

/** How long the user must have left the page alone, since keys that are pressed during a reload are lost. */
const pauseMs = 1500;

/** Loads the new build's page after an update, at the first moment when that loses nothing. Call once. */
export function reloadAfterUpdate(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const postpone = () => {
    clearTimeout(timer);
    if (updateStage(instance.value) !== "done") return;
    timer = setTimeout(() => (wouldLoseWork() ? postpone() : location.reload()), pauseMs);
  };
  instance.store.subscribe(postpone);
  for (const type of ["keydown", "input", "pointerdown", "wheel"]) {
    addEventListener(type, postpone, { capture: true, passive: true });
  }
  addEventListener("pointermove", ({ buttons }) => buttons > 0 && postpone(), true);
}

/** The composer's text outlasts a reload. That of another field may not, and nor does a selection. */
function wouldLoseWork(): boolean {
  const focused = document.activeElement;
  const isOtherField = focused?.matches(`textarea:not(#${editorID}), input:read-write`);
  if (isOtherField && (focused as HTMLInputElement).value !== "") return true;
  return (
    document.querySelector("[role=dialog]") !== null || unsentSelections().length > 0 || unsavedDocuments().length > 0
  );
}
