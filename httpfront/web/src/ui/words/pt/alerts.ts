import type english from "../en/alerts";

export default {
  alerts: {
    bell: "Avisar quando uma sessão precisar de mim",
    title: "Notificações",
    about:
      "O Easel avisa quando uma sessão pergunta, falha ou termina, a menos que você a esteja vendo em algum aparelho.",
    here: "Notificações neste navegador",
    on: "Ativadas",
    off: "Desativadas",
    turnOn: "Ativar",
    turnOff: "Desativar",
    closed: "Também com o Easel fechado",
    push: {
      off: "Desativadas. Elas passariam criptografadas pelo serviço de push do navegador.",
      subscribing: "Consultando o serviço de push do navegador…",
      subscribed: "Ativadas. Elas passam criptografadas pelo serviço de push do navegador.",
      unavailable: "Este navegador não alcança um serviço de push, então só avisa enquanto o Easel está aberto nele.",
    },
    blocked: "O navegador bloqueia as notificações desta página. Permita-as nas configurações do site.",
    needsHttps: "Os navegadores só permitem notificações por HTTPS ou em localhost. Abra o Easel em um endereço HTTPS.",
    needsInstall:
      "No iPhone ou iPad, instale o Easel antes: toque em Compartilhar, depois em Adicionar à Tela de Início, e abra-o por lá.",
    unsupported: "Este navegador não consegue mostrar notificações. O motivo pode ser uma janela privativa.",
  },
} satisfies typeof english;
