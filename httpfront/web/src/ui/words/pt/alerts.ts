import type english from "../en/alerts";

export default {
  alerts: {
    done: "O Pi terminou.",
    failed: "O turno falhou.",
    blocked: "O navegador bloqueia as notificações desta página. Permita-as nas configurações do site.",
  },
} satisfies typeof english;
