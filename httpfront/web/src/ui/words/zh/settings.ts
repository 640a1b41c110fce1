import type english from "../en/settings";

export default {
  settings: {
    title: "设置",
  },
  appearance: {
    title: "外观",
    scope: "这些设置只用于此浏览器。",
    theme: "主题",
    themes: { system: "跟随系统", light: "浅色", dark: "深色" },
    language: "语言",
    browserLanguage: "跟随浏览器",
    reloads: "更改语言会重新加载页面。",
  },
} satisfies typeof english;
