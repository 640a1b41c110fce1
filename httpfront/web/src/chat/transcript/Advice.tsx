import type { Failure } from "../../api/wire";
import { t } from "../../ui/i18n";

/** What to do about a provider's error. */
export default function Advice({ cause }: { cause: NonNullable<Failure["data"]["cause"]> }) {
  return <p className="advice">{t.transcript.advice[cause]}</p>;
}
