import type english from "../en/common";

export default {
  common: {
    dismiss: "Dispensar",
    tryAgain: "Tentar de novo",
    notSavedYet: "Ainda não salvo",
    cancel: "Cancelar",
    image: "Imagem",
    conversation: "Conversa",
    undo: "Desfazer",
    redo: "Refazer",
    source: "Código",
    copy: "Copiar",
    copied: "Copiado",
    close: "Fechar",
    loading: "Carregando…",
    filter: "Filtrar",
    noMatch: "Nada corresponde.",
    notCopied: (why) => `Nada foi copiado. ${why}`,
    clipboardRefused: "O navegador não deixa esta página usar a área de transferência.",
    andMore: (n) => `e mais ${n}`,
  },
  keys: {
    title: "Atalhos",
    anywhere: "Em qualquer lugar",
    pick: "Ligar ou desligar a seleção de dentro do app",
    open: "Abrir um arquivo ou o endereço de um servidor",
    note: "Anotar a seleção",
    composer: "Ir para a caixa de mensagem",
    search: "Pesquisar no histórico",
    next: "Próxima sessão que precisa de você",
    create: "Nova sessão",
    sidebar: "Mostrar ou ocultar a barra lateral",
    panel: "Mostrar ou ocultar o painel",
    writing: "Na caixa de mensagem",
    send: "Enviar, ou orientar o Pi em execução",
    followUp: "Enviar para depois",
    newLine: "Nova linha",
    stop: "Parar o Pi",
    prefixes: "Um comando, um arquivo, um comando do shell",
    notebook: "Em um notebook",
    run: "Executar a célula e avançar",
    runInPlace: "Executar a célula e ficar",
  },
  locked: {
    title: "Esta página precisa do link",
    why: "Quem abre o Easel pode executar comandos como você, por isso o navegador entra por um link. Ele fica conectado até o Easel encerrar ou você sair.",
    inPi: "No Pi, digite isto e abra o link:",
    serve: "Sem o Pi, execute isto em um terminal:",
  },
  connection: {
    states: {
      lost: "Conexão perdida. Reconectando; seu rascunho está guardado.",
      buffered:
        "Um proxy está retendo o fluxo de eventos: as respostas atrasam e o agente pode não alcançar os arquivos abertos. Desative o buffer dele para /global/event.",
    },
    retry: "Tentar agora",
    unreachable: "Não foi possível contatar o Easel. Verifique se o Pi ainda está em execução.",
  },
  update: {
    stages: {
      waiting:
        "Há uma atualização pronta. O Easel passa a usá-la quando nenhuma sessão ou célula de notebook estiver em execução.",
      done: "O Easel foi atualizado. Esta página recarrega quando você fizer uma pausa, sem nada selecionado ou por salvar.",
    },
    reload: "Recarregar agora",
  },
} satisfies typeof english;
