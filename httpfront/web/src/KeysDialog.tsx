import { Dialog } from "./ui/Dialog";
import { words } from "./ui/i18n";

const t = words({
  en: {
    title: "Keys",
    anywhere: "Anywhere",
    open: "Open a file, or a dev server's address",
    note: "Make a note of the selection",
    composer: "Go to the composer",
    search: "Search history",
    next: "Next session that needs you",
    create: "New session",
    sidebar: "Show or hide the sidebar",
    panel: "Show or hide the panel",
    maximize: "Maximise the panel",
    writing: "In the composer",
    send: "Send, or steer while Pi runs",
    followUp: "Send as a follow-up",
    newLine: "New line",
    stop: "Stop Pi",
    prefixes: "A command, a file, a shell command",
    notebook: "In a notebook",
    run: "Run the cell and go on",
    runInPlace: "Run the cell and stay",
  },
  zh: {
    title: "快捷键",
    anywhere: "任何位置",
    open: "打开文件或开发服务器的地址",
    note: "为所选内容添加批注",
    composer: "转到输入框",
    search: "搜索历史",
    next: "下一个需要你的会话",
    create: "新建会话",
    sidebar: "显示或隐藏侧边栏",
    panel: "显示或隐藏面板",
    maximize: "最大化面板",
    writing: "在输入框中",
    send: "发送，或在 Pi 运行时引导它",
    followUp: "作为后续消息发送",
    newLine: "换行",
    stop: "停止 Pi",
    prefixes: "命令、文件、Shell 命令",
    notebook: "在笔记本中",
    run: "运行单元格并继续",
    runInPlace: "运行单元格并停留",
  },
  pt: {
    title: "Atalhos",
    anywhere: "Em qualquer lugar",
    open: "Abrir um arquivo ou o endereço de um servidor",
    note: "Anotar a seleção",
    composer: "Ir para a caixa de mensagem",
    search: "Pesquisar no histórico",
    next: "Próxima sessão que precisa de você",
    create: "Nova sessão",
    sidebar: "Mostrar ou ocultar a barra lateral",
    panel: "Mostrar ou ocultar o painel",
    maximize: "Maximizar o painel",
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
});

const sections = {
  [t.anywhere]: {
    "Ctrl+P": t.open,
    "Ctrl+Alt+M": t.note,
    "Ctrl+I": t.composer,
    "Ctrl+K": t.search,
    "Ctrl+J": t.next,
    "Ctrl+Shift+O": t.create,
    "Ctrl+B": t.sidebar,
    "Ctrl+.": t.panel,
    "Ctrl+\\": t.maximize,
  },
  [t.writing]: { Enter: t.send, "Alt+Enter": t.followUp, "Shift+Enter": t.newLine, Esc: t.stop, "/ @ !": t.prefixes },
  [t.notebook]: { "Shift+Enter": t.run, "Ctrl+Enter": t.runInPlace },
};

const asOnKeyboard = (keys: string) =>
  navigator.userAgent.includes("Mac") ? keys.replace("Ctrl", "⌘").replace("Alt", "⌥") : keys;

export function KeysDialog() {
  return (
    <Dialog title={t.title}>
      <div className="keys" tabIndex={0}>
        {Object.entries(sections).map(([heading, actions]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <dl>
              {Object.entries(actions).map(([keys, action]) => (
                <div key={keys}>
                  <dt>{action}</dt>
                  <dd>
                    <kbd>{asOnKeyboard(keys)}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
