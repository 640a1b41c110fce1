import { createRoot } from "react-dom/client";
import "./theme.css";
import { takeSecretFromAddress } from "./api/secret";

takeSecretFromAddress();
createRoot(document.getElementById("root") as HTMLElement).render(<main>Easel</main>);
