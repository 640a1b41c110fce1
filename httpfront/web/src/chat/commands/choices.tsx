/** The commands that choose from a list. Text after the command names the choice, or narrows the list. */
import { api } from "../../api/routes";
import { navigate } from "../../state/address";
import { choiceForPrompt, chooseModel, sameModel } from "../../state/models";
import { report } from "../../state/notices";
import { openDialog } from "../../ui/Dialog";
import { formatTime } from "../../ui/format";
import { t } from "../../ui/i18n";
import { Picker } from "../../ui/Picker";
import { askModel } from "../composer/models";
import { currentDirectory } from "../session/actions";
import { titleOf } from "../session/title";

interface Choice {
  label: string;
  detail?: string;
  current?: boolean;
  /** What the user may call it, beside its label. */
  aliases?: string[];
  apply(): Promise<void> | void;
}

/** Applies the choice that `text` names exactly. It never guesses: short of that, the user picks among those that fit. */
async function choose(title: string, choices: Choice[], text: string): Promise<void> {
  const wanted = text.toLowerCase();
  const namesOf = ({ label, aliases = [] }: Choice) => [label, ...aliases].map((name) => name.toLowerCase());
  const [named, ...namesakes] = choices.filter((choice) => text && namesOf(choice).includes(wanted));
  if (named && namesakes.length === 0) return named.apply();

  const options = choices
    .filter((choice) => namesOf(choice).some((name) => name.includes(wanted)))
    .map(({ label, detail, current, apply }) => ({ label, detail, current, pick: () => apply()?.catch(report) }));
  if (text && options.length === 0) throw new Error(t.commands.noMatch(title, text));
  openDialog(<Picker title={title} empty={t.commands.noChoices} load={async () => options} />);
}

export async function setModel(session: string, name: string): Promise<void> {
  if (!name) return askModel(async () => session);
  const { models } = await api.models(currentDirectory());
  const choices = models.map(({ providerID, modelID, name, providerName }) => ({
    label: name,
    detail: providerName,
    aliases: [modelID, `${providerID}/${modelID}`],
    apply: () => chooseModel(session, { model: { providerID, modelID } }),
  }));
  await choose(t.models.model, choices, name);
}

export async function setThinking(session: string, level: string): Promise<void> {
  const [state, list] = await Promise.all([api.state(session), api.models(currentDirectory())]);
  const { model = state.model ?? list.default, variant = state.thinking } = choiceForPrompt(session);
  const levels = list.models.find((listed) => sameModel(listed, model))?.thinkingLevels ?? [];
  const choices = levels.map((thinking) => ({
    label: thinking,
    current: thinking === variant,
    apply: () => chooseModel(session, { thinking }),
  }));
  await choose(t.models.thinking, choices, level);
}

/** Like Pi's, it lists the sessions of this project, newest first. */
export async function resume(shown: string, title: string): Promise<void> {
  const directory = currentDirectory();
  const choices = (await api.sessions())
    .filter((session) => session.project === directory && session.id !== shown && !session.empty)
    .map((session) => ({
      label: titleOf(session),
      detail: formatTime(session.time.updated),
      apply: () => navigate({ session: session.id }),
    }));
  await choose(t.commands.resume, choices, title);
}
