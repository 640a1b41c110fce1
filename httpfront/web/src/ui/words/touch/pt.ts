import type { TouchWords } from "../../touch-words";

export default {
  chat: { uncommitted: "O branch do git. Toque para ver o que está sem commit." },
  composer: {
    busy: "Oriente o Pi, ou deixe para depois",
    stuck: { terminal: "O Pi não está respondendo. Veja o terminal dele: pode estar bloqueado ou suspenso." },
  },
  files: { severalFiles: (path) => `Vários arquivos se chamam ${path}. Escolha um com o botão de busca do painel.` },
  guide: {
    changes:
      "Um turno que altera arquivos termina com uma linha como “2 arquivos, +9 −1”. Toque nela para revisar e desfazer.",
    preview: "Para apontar no seu app em execução, toque no botão de busca e digite o endereço, como localhost:5173.",
    cells: "Em um notebook, selecione uma célula e toque no botão de executar. O Pi também pode executá-las.",
    keys: "Segure um botão para ver o que ele faz.",
  },
  notebook: { emptyMarkdown: "Célula Markdown vazia. Selecione-a e toque no lápis para escrever." },
  preview: {
    pickHint: "Toque em um elemento para selecioná-lo, e toque de novo para o elemento ao redor.",
    driven: "O agente está usando o app. Toque nele para assumir.",
  },
  screen: { hint: "Os botões abaixo, e o que você digitar, vão para a extensão." },
  selection: {
    viewedFileOn: "O Pi recebe o caminho deste arquivo, mas não o conteúdo. Toque para desativar.",
    viewedFileOff: "O Pi não sabe qual arquivo você está vendo. Toque para ativar.",
  },
  changes: { keys: "" },
  sidebar: { nextHint: "" },
} satisfies TouchWords;
