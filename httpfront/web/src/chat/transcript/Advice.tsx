import type { Failure } from "../../api/wire";
import { words } from "../../ui/i18n";

const t = words({
  en: {
    quota: "The account has no credit or quota left. Add some with the provider, or choose another model.",
    login: "The provider does not accept your login. Type /login in Pi's terminal, and then say “go on”.",
    "rate-limit":
      "The provider is turning requests away for now. Wait a little and say “go on”, or choose another model.",
    context:
      "The conversation is too long for this model. If Pi does not compact it, send /compact or choose a larger model.",
    image:
      "The provider refused an image, and will again while it is in the conversation. Revert to that message, and send it without.",
    connection: "The connection to the provider broke. Nothing half-received was run. Say “go on” to try again.",
  },
  zh: {
    quota: "账户的余额或配额已用完。请向服务商充值，或选择其他模型。",
    login: "服务商不接受你的登录。请在 Pi 的终端中输入 /login，然后说“继续”。",
    "rate-limit": "服务商暂时拒绝请求。请稍等后说“继续”，或选择其他模型。",
    context: "对话对此模型来说太长。如果 Pi 没有自动压缩，请发送 /compact 或选择更大的模型。",
    image: "服务商拒绝了一张图片，只要它还在对话中就会再次拒绝。请回退到那条消息，去掉图片后再发送。",
    connection: "与服务商的连接中断了。未完整收到的内容没有被执行。说“继续”即可重试。",
  },
  pt: {
    quota: "A conta não tem mais crédito ou cota. Adicione no provedor, ou escolha outro modelo.",
    login: "O provedor não aceita o seu login. Digite /login no terminal do Pi e depois diga “continue”.",
    "rate-limit":
      "O provedor está recusando pedidos por ora. Espere um pouco e diga “continue”, ou escolha outro modelo.",
    context:
      "A conversa é longa demais para este modelo. Se o Pi não a compactar, envie /compact ou escolha um modelo maior.",
    image:
      "O provedor recusou uma imagem, e recusará enquanto ela estiver na conversa. Reverta até essa mensagem e envie-a sem a imagem.",
    connection:
      "A conexão com o provedor caiu. Nada recebido pela metade foi executado. Diga “continue” para tentar de novo.",
  },
});

/** What to do about a provider's error. */
export default function Advice({ cause }: { cause: NonNullable<Failure["data"]["cause"]> }) {
  return <p className="advice">{t[cause]}</p>;
}
