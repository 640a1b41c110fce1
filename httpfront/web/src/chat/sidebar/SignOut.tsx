import { LogOut } from "lucide-react";
import { send } from "../../api/http";
import { forgetKey } from "../../api/secret";
import { openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { IconButton } from "../../ui/IconButton";
import { words } from "../../ui/i18n";

const t = words({
  en: {
    title: "Sign out everywhere",
    effect:
      "Every browser is signed out, this one included, and all links stop working. Your sessions keep running. To get back in, type /easel in Pi.",
    action: "Sign out",
  },
  zh: {
    title: "在所有设备上退出",
    effect:
      "所有浏览器（包括当前浏览器）都将退出，所有链接都将失效。会话会继续运行。要重新进入，请在 Pi 中输入 /easel。",
    action: "退出",
  },
  pt: {
    title: "Sair de todos os lugares",
    effect:
      "Todos os navegadores são desconectados, inclusive este, e todos os links deixam de funcionar. Suas sessões continuam rodando. Para voltar, digite /easel no Pi.",
    action: "Sair",
  },
});

export function SignOutButton() {
  const signOut = () => send("POST", "/api/easel/sign-out").then(forgetKey);
  const confirm = () =>
    openDialog(
      <FormDialog title={t.title} action={t.action} onSubmit={signOut}>
        <p>{t.effect}</p>
      </FormDialog>,
    );
  return <IconButton icon={LogOut} label={t.title} onClick={confirm} />;
}
