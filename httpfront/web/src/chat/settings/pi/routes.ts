import { get, send } from "../../../api/http";
import type {
  Login,
  LoginAnswer,
  LoginRequest,
  Package,
  PackageJob,
  PackageRequest,
  Provider,
  Trust,
} from "../../../api/wire";

const at = (route: string, directory: string) => `/api/easel/${route}?${new URLSearchParams({ directory })}`;

export const setupApi = {
  providers: (directory: string) => get<Provider[]>(at("providers", directory)),
  logOut: (directory: string, provider: string) => send("POST", at("logout", directory), { provider }),
  login: () => get<Login | null>("/api/easel/login"),
  startLogin: (directory: string, request: LoginRequest) => send<Login>("POST", at("login", directory), request),
  answerLogin: (id: string, answer: LoginAnswer) => send("POST", `/api/easel/login/${id}/answer`, answer),
  dismissLogin: (id: string) => send("DELETE", `/api/easel/login/${id}`),

  packages: (directory: string) => get<Package[]>(at("packages", directory)),
  job: () => get<PackageJob | null>("/api/easel/packages/job"),
  startJob: (directory: string, request: PackageRequest) =>
    send<PackageJob>("POST", at("packages/job", directory), request),
  cancelJob: (id: string) => send("POST", `/api/easel/packages/job/${id}/cancel`),
  dismissJob: (id: string) => send("DELETE", `/api/easel/packages/job/${id}`),

  trust: (directory: string) => get<Trust>(at("trust", directory)),
  setTrust: (directory: string, trusted: boolean) => send<Trust>("PUT", at("trust", directory), { trusted }),
};
