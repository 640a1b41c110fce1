import { LoaderCircle } from "lucide-react";
import { explain } from "./explain";
import { t } from "./i18n";

export function Spinner() {
  return <LoaderCircle size={14} className="spinner" />;
}

/** A placeholder for something that is still loading, or that failed to load with `error`. */
export function Pending({ error }: { error?: unknown }) {
  return error ? (
    <p className="stand-in is-failed" role="alert">
      {explain(error)}
    </p>
  ) : (
    <p className="stand-in" role="status">
      <Spinner /> {t.common.loading}
    </p>
  );
}
