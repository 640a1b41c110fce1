import type english from "../en/settings";

export default {
  settings: {
    title: "Configurações",
  },
  appearance: {
    title: "Aparência",
    scope: "Valem para este navegador.",
    theme: "Tema",
    themes: { system: "Como o sistema", light: "Claro", dark: "Escuro" },
    language: "Idioma",
    browserLanguage: "Como o navegador",
    reloads: "Mudar o idioma recarrega a página.",
  },
} satisfies typeof english;
