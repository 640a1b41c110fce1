export default {
  settings: {
    title: "Settings",
  },
  appearance: {
    title: "Appearance",
    scope: "These apply to this browser.",
    theme: "Theme",
    themes: { system: "As the system", light: "Light", dark: "Dark" },
    language: "Language",
    browserLanguage: "As the browser",
    reloads: "Changing the language reloads the page.",
  },
};
