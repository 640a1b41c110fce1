import { words } from "../i18n";

export const text = words({
  en: {
    files: "Project files",
    quickOpen: "Open a file",
    newFile: "Name the new file",
    placeholder: "Type part of a file's name",
    noMatch: "No file matches.",
    noKind: "No surface can create a file with this name.",
    create: (name: string) => `Create ${name}`,
    emptyFolder: "This folder is empty.",
    more: (count: number) => `Show ${count} more`,
  },
  zh: {
    files: "项目文件",
    quickOpen: "打开文件",
    newFile: "为新文件命名",
    placeholder: "输入文件名的一部分",
    noMatch: "没有匹配的文件。",
    noKind: "无法创建这种类型的文件。",
    create: (name) => `创建 ${name}`,
    emptyFolder: "此文件夹为空。",
    more: (count) => `再显示 ${count} 项`,
  },
  pt: {
    files: "Arquivos do projeto",
    quickOpen: "Abrir um arquivo",
    newFile: "Nome do novo arquivo",
    placeholder: "Digite parte do nome de um arquivo",
    noMatch: "Nenhum arquivo corresponde.",
    noKind: "Nenhuma superfície cria um arquivo com este nome.",
    create: (name) => `Criar ${name}`,
    emptyFolder: "Esta pasta está vazia.",
    more: (count) => `Mostrar mais ${count}`,
  },
});
