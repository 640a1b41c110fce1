import { useState } from "react";
import type { Trust } from "../../../api/wire";
import { t } from "../../../ui/i18n";
import { Pending } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { Row } from "../Row";
import { Confirm } from "./Confirm";
import { setupApi } from "./routes";
import { useAttempt } from "./useAttempt";
import { useSetup } from "./useSetup";
import "./setup.css";

export function ProjectTrust() {
  const { value: trust, error } = useSetup("easel.catalog", setupApi.trust);
  if (!trust || error) return <Pending error={error} />;
  return (
    <>
      <p>{t.trust.allows}</p>
      <TrustRow trust={trust} isExplained />
      <h3>{t.trust.found}</h3>
      {trust.resources.length === 0 ? (
        <p>{t.trust.nothing}</p>
      ) : (
        <ul className="trust-resources">
          {trust.resources.map((path) => (
            <li key={path}>
              <code>{path}</code>
            </li>
          ))}
        </ul>
      )}
      <h3>{t.trust.when}</h3>
      <p>{t.trust.takesEffect}</p>
    </>
  );
}

/** Unless the text around it says what trust allows, it says so itself before it trusts. */
export function TrustRow({ trust: { project, trusted }, isExplained }: { trust: Trust; isExplained?: boolean }) {
  const [isAsking, setAsking] = useState(false);
  const { attempt, failure } = useAttempt();
  const toggle = () => setupApi.setTrust(project, !trusted);
  return (
    <>
      <Row title={trusted ? t.trust.trusted : t.trust.untrusted} detail={project}>
        <button
          type="button"
          className={trusted || !isExplained ? "button" : "button primary"}
          disabled={isAsking}
          onClick={singleClick(() => (isExplained ? attempt(toggle) : setAsking(true)))}
        >
          {trusted ? t.trust.revoke : t.trust.grant}
        </button>
      </Row>
      {failure}
      {isAsking && (
        <Confirm action={t.trust.grant} run={() => setupApi.setTrust(project, true)} onClose={() => setAsking(false)}>
          {t.trust.allows}
        </Confirm>
      )}
    </>
  );
}
