import { useEffect, useState } from "react";
import type { LoginMethod, Provider } from "../../../api/wire";
import { t } from "../../../ui/i18n";
import { Pending } from "../../../ui/Pending";
import { singleClick } from "../../../ui/single-click";
import { Row } from "../Row";
import { Confirm } from "./Confirm";
import { LoginCard } from "./LoginCard";
import { useProviderSearch } from "./provider-search";
import { setupApi } from "./routes";
import { useAttempt } from "./useAttempt";
import { useProject, useSetup } from "./useSetup";
import "./setup.css";

export function Providers() {
  const login = useSetup("easel.login", setupApi.login).value;
  const { value, error, isStale } = useSetup("easel.catalog", setupApi.providers);
  useEffect(() => () => useProviderSearch.setState(""), []);
  return (
    <>
      <p>{t.providers.about}</p>
      {login && <LoginCard key={login.id} login={login} />}
      {login?.state !== "running" &&
        (value && !error ? <ProviderList all={value} isStale={isStale} /> : <Pending error={error} />)}
    </>
  );
}

const isSetUp = ({ usable, stored }: Provider) => usable || stored !== undefined;

/** Those with an account come first, since most people start with a subscription. */
const byRank = (a: Provider, b: Provider) =>
  Number(b.methods.includes("oauth")) - Number(a.methods.includes("oauth")) || a.name.localeCompare(b.name);

function ProviderList({ all, isStale }: { all: Provider[]; isStale: boolean }) {
  const search = useProviderSearch();
  const found = all
    .filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search.trim().toLowerCase()))
    .sort(byRank);
  const group = (title: string, providers: Provider[]) =>
    providers.length > 0 && (
      <>
        <h3>{title}</h3>
        <ul className="setup-list" aria-label={title} aria-busy={isStale}>
          {providers.map((provider) => (
            <ProviderRow key={provider.id} provider={provider} />
          ))}
        </ul>
      </>
    );
  return (
    <>
      <input
        type="search"
        className="field"
        aria-label={t.providers.search}
        placeholder={t.providers.search}
        autoComplete="off"
        value={search}
        onChange={({ target }) => useProviderSearch.setState(target.value)}
      />
      {group(t.providers.connected, found.filter(isSetUp))}
      {group(
        t.providers.others,
        found.filter((provider) => !isSetUp(provider)),
      )}
      {found.length === 0 && <p className="stand-in">{t.providers.noMatch}</p>}
    </>
  );
}

function stateOf({ usable, stored, origin, variable, methods }: Provider): string | undefined {
  if (stored) return usable ? t.providers.stored[stored] : t.providers.unusable;
  if (origin) return t.providers.origins[origin] + (variable ? ` · ${variable}` : "");
  return methods.length === 0 ? t.providers.outside : undefined;
}

function ProviderRow({ provider }: { provider: Provider }) {
  const project = useProject();
  const [isAsking, setAsking] = useState(false);
  const { attempt, failure } = useAttempt();
  const { id, name, methods, stored } = provider;
  const logIn = (method: LoginMethod) => attempt(() => setupApi.startLogin(project, { provider: id, name, method }));
  return (
    <li>
      <Row title={name} detail={stateOf(provider)}>
        {methods
          .filter((method) => !stored || method === stored)
          .map((method) => (
            <button key={method} type="button" className="button" onClick={singleClick(() => logIn(method))}>
              {(stored ? t.providers.again : t.providers.methods)[method]}
            </button>
          ))}
        {stored && (
          <button type="button" className="button" disabled={isAsking} onClick={singleClick(() => setAsking(true))}>
            {t.providers.logOut}
          </button>
        )}
      </Row>
      {failure}
      {isAsking && (
        <Confirm action={t.providers.logOut} run={() => setupApi.logOut(project, id)} onClose={() => setAsking(false)}>
          {t.providers.confirmLogOut(name)}
        </Confirm>
      )}
    </li>
  );
}
