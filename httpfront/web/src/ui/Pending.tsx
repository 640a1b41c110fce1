import { LoaderCircle } from "lucide-react";
import { words } from "../i18n";
import { explain } from "../state/notices";

const t = words({ en: { loading: "Loading…" }, zh: { loading: "加载中…" }, pt: { loading: "Carregando…" } });

export function Spinner() {
  return <LoaderCircle size={14} className="spinner" />;
}

/** Stands where something has not loaded: yet, or because of `error`. */
export function Pending({ error }: { error?: unknown }) {
  return error ? (
    <p className="stand-in is-failed" role="alert">
      {explain(error)}
    </p>
  ) : (
    <p className="stand-in" role="status">
      <Spinner /> {t.loading}
    </p>
  );
}
