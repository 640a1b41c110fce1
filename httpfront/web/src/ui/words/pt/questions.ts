import type english from "../en/questions";

export default {
  question: {
    answers: { Yes: "Sim", No: "Não" },
    submit: "Confirmar",
    moreOptions: (count) => (count === 1 ? "Mais 1 opção" : `Mais ${count} opções`),
    answer: "Responder",
    waiting: "Uma pergunta para você",
    scroll: "Role para ler o restante",
    others: (count) => `Mais ${count} aguardando`,
    inTerminal: "O Pi está aguardando no terminal",
    whichTerminal: (folder) => `Vá ao terminal que executa o Pi em ${folder}.`,
  },
  screen: {
    label: "Tela de uma extensão",
    hint: "As teclas vão para a extensão. Ctrl+I volta ao campo de mensagem.",
    type: "Digite aqui",
    keys: {
      escape: "Esc",
      tab: "Tab",
      left: "Esquerda",
      up: "Cima",
      down: "Baixo",
      right: "Direita",
      space: "Espaço",
      backspace: "Apagar",
      enter: "Enter",
    },
  },
} satisfies typeof english;
