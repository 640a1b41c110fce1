import type english from "../en/alerts";

export default {
  alerts: {
    bell: "会话需要我时通知我",
    title: "通知",
    about: "会话提问、失败或完成时，Easel 会通知你，除非你正在某台设备上查看它。",
    here: "此浏览器中的通知",
    on: "已开启",
    off: "已关闭",
    turnOn: "开启",
    turnOff: "关闭",
    closed: "Easel 页面关闭时也通知",
    push: {
      off: "已关闭。开启后，通知会加密并经由浏览器的推送服务传送。",
      subscribing: "正在连接浏览器的推送服务…",
      subscribed: "已开启。通知会加密并经由浏览器的推送服务传送。",
      unavailable: "此浏览器无法连接推送服务，因此只在 Easel 页面打开时通知。",
    },
    blocked: "浏览器阻止了此页面的通知，请在网站设置中允许。",
    needsHttps: "浏览器只允许 HTTPS 或 localhost 上的通知。请通过 HTTPS 地址打开 Easel。",
    needsInstall: "在 iPhone 或 iPad 上，请先安装 Easel：轻点“共享”，选择“添加到主屏幕”，再从主屏幕打开。",
    unsupported: "此浏览器无法显示通知，可能是因为处于无痕窗口。",
  },
} satisfies typeof english;
