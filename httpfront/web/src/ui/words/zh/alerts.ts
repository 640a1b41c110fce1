import type english from "../en/alerts";

export default {
  alerts: {
    done: "Pi 已完成。",
    failed: "本轮失败。",
    blocked: "浏览器阻止了此页面的通知，请在网站设置中允许。",
  },
} satisfies typeof english;
