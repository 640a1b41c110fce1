import type { TouchWords } from "../../touch-words";

export default {
  chat: { uncommitted: "当前 git 分支。轻点查看未提交的改动。" },
  composer: {
    busy: "引导 Pi，或追加消息",
    stuck: { terminal: "Pi 没有响应。请查看其终端：它可能被阻塞或已挂起。" },
  },
  files: { severalFiles: (path) => `有多个文件名为 ${path}。请用面板的搜索按钮选择。` },
  guide: {
    changes: "修改了文件的对话会以“2 个文件，+9 −1”这样的一行结束。轻点即可审阅和撤销。",
    preview: "要指向正在运行的应用，请轻点搜索按钮并输入其地址，例如 localhost:5173。",
    cells: "在笔记本中，选中单元格后轻点运行按钮。Pi 也可以运行它们。",
    keys: "长按按钮可查看它的作用。",
  },
  notebook: { emptyMarkdown: "空的 Markdown 单元格，选中后轻点铅笔即可编写。" },
  preview: {
    pickHint: "轻点元素即可选中，再次轻点可选中它外层的元素。",
    driven: "代理正在操作应用。轻点即可接管。",
  },
  screen: { hint: "下方的按钮和你输入的内容会发给该扩展。" },
  selection: {
    viewedFileOn: "Pi 会得知此文件的路径，但不含内容。轻点可关闭。",
    viewedFileOff: "Pi 不会得知你正在查看哪个文件。轻点可开启。",
  },
  changes: { keys: "" },
  sidebar: { nextHint: "" },
} satisfies TouchWords;
