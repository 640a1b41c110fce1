import { Code } from "lucide-react";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import { showAsText } from "../documents/documents";
import { canShowAsText, isShownAsText } from "../documents/sources";

/** Switches a file that is shown rendered, such as a web page, to its text and back. */
export function SourceSwitch({ document: { path } }: { document: OpenDocument }) {
  const asText = isShownAsText(path);
  return (
    canShowAsText(path) && (
      <IconButton icon={Code} label={t.common.source} aria-pressed={asText} onClick={() => showAsText(path, !asText)} />
    )
  );
}
