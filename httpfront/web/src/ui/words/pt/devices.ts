import type english from "../en/devices";

export default {
  devices: {
    title: "Dispositivos",
    phones: "Celulares",
    none: "Nenhum celular ainda",
    another: "Outro celular",
    purpose: "Acompanhe sessões, responda a perguntas e revise alterações longe da sua mesa.",
    add: "Adicionar um celular",
    unnamed: "Celular",
    installed: (name: string) => `${name} (tela de início)`,
    thisOne: "Este dispositivo",
    added: (time: string) => `Adicionado: ${time}`,
    seen: (age: string) => `Visto ${age}`,
    seenNow: "Visto agora",
    signedOut: "Desconectado, porque o Easel iniciou em outra porta. Adicione-o de novo.",
    remove: "Remover",
    confirmRemove: "Remover e desconectar",
  },
  addPhone: {
    proxy: "Dê ao Easel um endereço HTTPS",
    tailscale: "Com o Tailscale no celular e no computador que roda o Easel, execute isto no computador:",
    otherProxy: (port: number) => `Qualquer outro proxy HTTPS para 127.0.0.1:${port} também serve.`,
    address: "Informe o endereço que ele mostra",
    addressLabel: "Endereço HTTPS",
    kept: (port: number) =>
      `O Easel salva este endereço e a porta ${port} nas configurações, para que o proxy volte a encontrá-lo.`,
    alone:
      "Este Easel roda por conta própria, por isso o celular só fica conectado enquanto o link do Easel funcionar.",
    showCode: "Mostrar código",
    newCode: "Novo código",
    scan: "Leia o código com o celular",
    qr: "Código QR",
    waiting: "Esperando o celular",
    once: "Ele funciona uma vez, em até 5 minutos. Quem o usar pode executar comandos como você.",
    paste: "Se o Easel está na tela de início do celular, cole este link lá.",
    trouble: (port: number) => `Se nada carregar, confira se o proxy leva à porta ${port} e se o celular o alcança.`,
    expired: "Este código não funciona mais. Gere outro.",
    arrived: (name: string) => `${name} está conectado`,
    stays: "Ele fica conectado até você removê-lo.",
    homeScreen: "No iPhone, o Easel na tela de início entra separadamente. Cole lá o link de um novo código.",
    done: "Concluir",
  },
  signOut: {
    heading: "Acesso",
    all: "Todos os navegadores e celulares",
    title: "Sair de todos os lugares",
    effect:
      "Todos os navegadores são desconectados, inclusive este. Os celulares são removidos, e todos os links deixam de funcionar. Suas sessões continuam rodando. Para voltar, digite /easel no Pi.",
    action: "Sair",
  },
  easel: {
    title: "Easel",
    sessions: "Sessões",
    access: "Acesso",
    developers: "Para desenvolvedores",
    settings: {
      maxWorkers: { title: "Sessões ao mesmo tempo", detail: "Quantas podem rodar além das que estão em terminais." },
      checkpoints: {
        title: "Registrar alterações",
        detail: "Sem isto, novos turnos não podem ser revisados nem desfeitos.",
      },
      browser: {
        title: "Navegador do agente",
        detail: "O programa do Chrome, Edge ou Chromium em que ele testa seu app.",
      },
      port: {
        title: "Porta",
        detail: "0 significa qualquer uma. Em outra porta, é preciso adicionar os celulares de novo.",
      },
      remember: {
        title: "Manter os navegadores conectados",
        detail:
          "Assim um favorito funciona depois que o Easel encerra. Deixe desligado em um computador compartilhado.",
      },
      allowOrigin: { title: "Endereços permitidos", detail: "Proxies e outros clientes que podem acessar o Easel." },
      uiDir: {
        title: "Outra interface",
        detail: "Uma pasta com o build dela. Ela substitui esta página, inclusive estas configurações.",
      },
      record: {
        title: "Gravar um roteiro de reprodução",
        detail:
          "Um arquivo novo, que conterá toda a conversa. Cada terminal passa a ter sua própria página, sem os celulares adicionados.",
      },
    },
    installedBrowser: "O que está instalado",
    off: "Desligado",
    listening: (port: number) => `O Easel está na ${port} agora.`,
    newOrigin: "Endereço a permitir",
    addOrigin: "Permitir",
    removeOrigin: (origin: string) => `Remover ${origin}`,
    byFlag: "De --allow-origin",
    save: "Salvar",
    wholeNumber: "Informe um número inteiro.",
    overridden: (flag: string) => `Sem efeito, porque o Easel foi iniciado com ${flag}.`,
    needsRestart: "Vale depois de reiniciar.",
    howToRestart: "Uma alteração espera um reinício. Saia do Pi, execute pi-easel stop e inicie o Pi de novo.",
    alone:
      "Este Easel roda por conta própria. Estas configurações valem para o que o Pi inicia, a partir do próximo início.",
    unreadable:
      "O arquivo de configurações não pode ser lido, por isso o Easel não iniciará de novo até você corrigi-lo.",
    readAgain: "Ler de novo",
    savedIn: (path: string) => `Salvo em ${path}`,
  },
} satisfies typeof english;
