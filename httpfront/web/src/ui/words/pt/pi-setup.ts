import type english from "../en/pi-setup";

export default {
  providers: {
    title: "Provedores",
    about: "É deles que o Pi obtém os modelos. Entrar aqui é o mesmo que entrar no terminal do Pi.",
    search: "Buscar provedores",
    noMatch: "Nenhum provedor tem esse nome.",
    connected: "Conectados",
    others: "Disponíveis",
    methods: { oauth: "Entrar", api_key: "Usar chave" },
    again: { oauth: "Entrar de novo", api_key: "Trocar chave" },
    stored: { oauth: "Login feito", api_key: "Chave salva" },
    unusable: "Salvo, mas o Pi não consegue usar",
    origins: {
      environment: "Do ambiente",
      configuration: "Do models.json ou de uma extensão",
      flag: "Da linha de comando do Pi",
    },
    outside: "Configurado fora do Pi",
    logOut: "Sair",
    confirmLogOut: (name) => `O Pi esquece a sua chave ou o seu login de ${name}, também nos terminais.`,
    connect: "Conectar um provedor",
  },
  login: {
    title: (name) => `Conectar a ${name}`,
    working: "Processando…",
    waiting: "Esperando você concluir na página do provedor…",
    open: (host) => `Abrir ${host}`,
    enterCode: "Digite este código na página do provedor:",
    secretHint: "Só o Pi guarda isto, no computador em que ele roda.",
    remoteHint:
      "No computador do Pi, o login costuma terminar sozinho. Em outro dispositivo, a última página não carrega: cole aqui o endereço dela, ou o código que foi mostrado.",
    submit: "Continuar",
    succeeded: (name) => `Conectado a ${name}`,
    failed: (name) => `Não foi possível conectar a ${name}`,
    expired: "O login não foi concluído em 15 minutos.",
  },
  packages: {
    title: "Pacotes",
    about: "Pacotes acrescentam extensões, habilidades, prompts e temas ao Pi.",
    runsAsYou:
      "Um pacote roda como você, desde a instalação. Ele pode ler e alterar todos os seus arquivos e chaves; instale só aquilo em que confia.",
    source: "Origem do pacote",
    sourceHint: "npm:nome, git:endereço ou uma pasta",
    scope: "Instalar para",
    scopes: { user: "Todos os projetos", project: "Este projeto" },
    inProject: (name) => `Só em ${name}`,
    install: "Instalar",
    none: "Nenhum pacote.",
    missing: "Não está neste computador",
    loadsNothing: "O Pi não encontra nada para carregar nele",
    actions: { update: "Atualizar", remove: "Remover" },
    confirm: {
      update: "A nova versão roda como você, desde a instalação.",
      remove: "O Pi deixará de carregar este pacote.",
    },
    confirmEasel: {
      update: "Este é o próprio Easel. A nova versão roda como você e assume quando nada estiver em execução.",
      remove:
        "Este é o próprio Easel. Esta página funciona até o Easel terminar; depois o Pi não o inicia mais. Para tê-lo de volta, é preciso um terminal.",
    },
    folderStays: "A pasta dele fica onde está.",
    cloneIsSaved: "Se você alterou ou acrescentou arquivos na pasta dele, o Easel guarda uma cópia.",
    running: {
      install: (name) => `Instalando ${name}…`,
      update: (name) => `Atualizando ${name}…`,
      remove: (name) => `Removendo ${name}…`,
    },
    done: {
      install: (name) => `${name} foi instalado`,
      update: (name) => `${name} foi atualizado`,
      remove: (name) => `${name} foi removido`,
    },
    failed: {
      install: (name) => `Não foi possível instalar ${name}`,
      update: (name) => `Não foi possível atualizar ${name}`,
      remove: (name) => `Não foi possível remover ${name}`,
    },
    outcomes: {
      unchanged: (name) => `${name} já está atualizado`,
      cancelled: (name) => `Cancelado. ${name} pode estar incompleto`,
      empty: (name) => `O Pi não encontra nada para carregar em ${name}, que por isso não foi mantido`,
      broken: (name) => `O Pi não inicia com ${name}, que por isso não foi mantido`,
      "pi-fails": (name) => `${name} está instalado, mas agora o Pi não inicia`,
    },
    takesEffect: "As sessões recebem isto quando estiverem ociosas. Em um terminal, digite /reload.",
    easelDone: {
      update: "O novo Easel assume quando nada estiver em execução, e então esta página recarrega.",
      remove: "Esta página funciona até o Easel terminar. Para mantê-lo, instale-o de novo antes disso, a partir de:",
    },
    easelInterrupted:
      "O Easel continua rodando, mas os arquivos dele podem estar incompletos. Tente de novo antes de fechá-lo.",
    backup: "Os arquivos alterados ou acrescentados na pasta dele estão guardados em",
    dismiss: "Dispensar",
  },
  trust: {
    title: "Confiança no projeto",
    allows:
      "Confiar em um projeto deixa o código dele rodar como você: extensões, pacotes e servidores MCP, o Python dele para notebooks e o comando de preparação de uma tarefa. O Pi também segue as configurações, habilidades e prompts dele. A confiança vale para as pastas dentro dele.",
    trusted: "Você confia neste projeto",
    untrusted: "Este projeto não tem a sua confiança",
    grant: "Confiar no projeto",
    revoke: "Deixar de confiar",
    review: "Rever confiança…",
    setupSkipped: "O comando de preparação não foi executado, pois o projeto ainda não tinha a sua confiança.",
    found: "O que o Pi só carrega com confiança",
    nothing: "Este projeto ainda não tem arquivos assim.",
    when: "Quando uma mudança vale",
    takesEffect:
      "As sessões acompanham quando estiverem ociosas. O terminal do Pi segue a mesma decisão a partir da próxima vez que você o iniciar.",
  },
} satisfies typeof english;
