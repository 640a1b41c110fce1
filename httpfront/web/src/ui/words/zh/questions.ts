import type english from "../en/questions";

export default {
  question: {
    answers: { Yes: "是", No: "否" },
    submit: "提交",
    moreOptions: (count) => `还有 ${count} 个选项`,
    answer: "回答",
    waiting: "有问题需要你回答",
    scroll: "滚动查看其余内容",
    others: (count) => `还有 ${count} 个待回答`,
    inTerminal: "Pi 正在终端中等待",
    whichTerminal: (folder) => `请前往在 ${folder} 中运行 Pi 的终端。`,
  },
  screen: {
    label: "扩展的界面",
    hint: "按键会发给该扩展。按 Ctrl+I 返回输入框。",
    type: "在此输入",
    keys: {
      escape: "Esc",
      tab: "Tab",
      left: "左",
      up: "上",
      down: "下",
      right: "右",
      space: "空格",
      backspace: "退格",
      enter: "回车",
    },
  },
} satisfies typeof english;
