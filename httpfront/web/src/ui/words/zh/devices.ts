import type english from "../en/devices";

export default {
  signOut: {
    title: "在所有设备上退出",
    effect:
      "所有浏览器（包括当前浏览器）都将退出，所有链接都将失效。会话会继续运行。要重新进入，请在 Pi 中输入 /easel。",
    action: "退出",
  },
} satisfies typeof english;
