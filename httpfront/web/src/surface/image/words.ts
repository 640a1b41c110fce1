import { words } from "../../ui/i18n";

export const t = words({
  en: {
    image: "Image",
    damaged: "It is damaged, or not the kind of image that its name says.",
    hint: "Drag a rectangle to send that part.",
    selectAll: "Select the whole image",
    actualSize: "Actual size",
    region: (width: number, height: number) => `${width} × ${height} pixels`,
  },
  zh: {
    image: "图片",
    damaged: "它已损坏，或不是其名称所示的图片格式。",
    hint: "拖出一个矩形即可发送该部分。",
    selectAll: "选择整张图片",
    actualSize: "实际大小",
    region: (width, height) => `${width} × ${height} 像素`,
  },
  pt: {
    image: "Imagem",
    damaged: "Está danificada, ou não é o tipo de imagem que o nome indica.",
    hint: "Arraste um retângulo para enviar essa parte.",
    selectAll: "Selecionar a imagem inteira",
    actualSize: "Tamanho real",
    region: (width, height) => `${width} × ${height} pixels`,
  },
});
