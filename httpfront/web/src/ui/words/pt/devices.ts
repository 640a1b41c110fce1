import type english from "../en/devices";

export default {
  signOut: {
    title: "Sair de todos os lugares",
    effect:
      "Todos os navegadores são desconectados, inclusive este, e todos os links deixam de funcionar. Suas sessões continuam rodando. Para voltar, digite /easel no Pi.",
    action: "Sair",
  },
} satisfies typeof english;
