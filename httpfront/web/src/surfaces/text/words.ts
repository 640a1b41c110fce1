import { words } from "../../i18n";

export const t = words({
  en: { text: "Text", binary: "This is a binary file, so there is no text to show." },
  zh: { text: "文本", binary: "这是二进制文件，没有可显示的文本。" },
  pt: { text: "Texto", binary: "Este arquivo é binário, então não há texto para mostrar." },
});
