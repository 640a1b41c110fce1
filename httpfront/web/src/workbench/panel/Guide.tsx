import { FileDiff, Globe, Keyboard, MessageSquarePlus, MousePointerClick, Play } from "lucide-react";
import { words } from "../../ui/i18n";

const t = words({
  en: {
    select: "Open a file and select something in it. Your next message carries the selection.",
    notes: "Note, beside the selection, adds a comment. One message sends all your notes.",
    changes: "A turn that changes files ends with a line such as “2 files, +9 −1”. Click it to review and undo.",
    preview: "To point at your running app, press Ctrl+P and type its address, such as localhost:5173.",
    cells: "In a notebook, Shift+Enter runs a cell. Pi can run them too.",
    keys: "Press ? for all keys.",
  },
  zh: {
    select: "打开文件并选择其中的内容，你的下一条消息会带上它。",
    notes: "所选内容旁的“批注”可添加评论。一条消息会发送所有批注。",
    changes: "修改了文件的对话会以“2 个文件，+9 −1”这样的一行结束。点击即可审阅和撤销。",
    preview: "要指向正在运行的应用，请按 Ctrl+P 并输入其地址，例如 localhost:5173。",
    cells: "在笔记本中，Shift+Enter 运行单元格。Pi 也可以运行它们。",
    keys: "按 ? 查看所有快捷键。",
  },
  pt: {
    select: "Abra um arquivo e selecione algo nele. Sua próxima mensagem leva a seleção.",
    notes: "Nota, ao lado da seleção, acrescenta um comentário. Uma mensagem envia todas as notas.",
    changes:
      "Um turno que altera arquivos termina com uma linha como “2 arquivos, +9 −1”. Clique nela para revisar e desfazer.",
    preview: "Para apontar no seu app em execução, tecle Ctrl+P e digite o endereço, como localhost:5173.",
    cells: "Em um notebook, Shift+Enter executa uma célula. O Pi também pode executá-las.",
    keys: "Tecle ? para ver todos os atalhos.",
  },
});

const lines = [
  [MousePointerClick, t.select],
  [MessageSquarePlus, t.notes],
  [FileDiff, t.changes],
  [Globe, t.preview],
  [Play, t.cells],
  [Keyboard, t.keys],
] as const;

/** What an empty panel says that it is for. */
export function Guide() {
  return (
    <ul className="surface-guide">
      {lines.map(([Icon, line]) => (
        <li key={line}>
          <Icon size={16} aria-hidden /> {line}
        </li>
      ))}
    </ul>
  );
}
