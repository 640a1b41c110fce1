import { words } from "../../ui/i18n";

export const t = words({
  en: {
    tidy: "Tidy",
    tidyHint: "Arrange the selection, or the whole drawing, along its arrows",
    exportAs: (format: string) => `Export as ${format}`,
    exported: (name: string) => `Saved ${name} beside the drawing.`,
    replace: (name: string) => `${name} exists, and is not an earlier export. Replace it?`,
    failed: (cause: string) => `That did not work: ${cause}`,
    cannotShow: (cause: string) => `Excalidraw cannot show this drawing: ${cause}`,
  },
  zh: {
    tidy: "整理",
    tidyHint: "沿箭头排列所选内容或整个绘图",
    exportAs: (format) => `导出为 ${format}`,
    exported: (name) => `已将 ${name} 保存在绘图旁。`,
    replace: (name) => `${name} 已存在，且不是之前导出的文件。要替换它吗？`,
    failed: (cause) => `操作未成功：${cause}`,
    cannotShow: (cause) => `Excalidraw 无法显示此绘图：${cause}`,
  },
  pt: {
    tidy: "Arrumar",
    tidyHint: "Organizar a seleção, ou o desenho todo, ao longo das setas",
    exportAs: (format) => `Exportar como ${format}`,
    exported: (name) => `${name} foi salvo ao lado do desenho.`,
    replace: (name) => `${name} já existe e não é uma exportação anterior. Substituir?`,
    failed: (cause) => `Não deu certo: ${cause}`,
    cannotShow: (cause) => `O Excalidraw não consegue mostrar este desenho: ${cause}`,
  },
});
