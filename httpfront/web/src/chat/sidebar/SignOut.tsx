import { LogOut } from "lucide-react";
import { send } from "../../api/http";
import { forgetKey } from "../../api/secret";
import { openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";

export function SignOutButton() {
  const signOut = () => send("POST", "/api/easel/sign-out").then(forgetKey);
  const confirm = () =>
    openDialog(
      <FormDialog title={t.signOut.title} action={t.signOut.action} onSubmit={signOut}>
        <p>{t.signOut.effect}</p>
      </FormDialog>,
    );
  return <IconButton icon={LogOut} label={t.signOut.title} onClick={confirm} />;
}
