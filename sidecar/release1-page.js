// A surface module that does for a page of release 0.1.0 what later pages do by themselves: it says that an update is
// waiting, and reloads the page afterwards, at the first pause in the user's typing. See release1.go.
const waiting = {
  en: "An update is ready. Easel switches to it once no session or notebook cell is running.",
  zh: "更新已就绪。没有会话或笔记本单元格在运行时，Easel 就会切换到新版本。",
  pt: "Há uma atualização pronta. O Easel passa a usá-la quando nenhuma sessão ou célula de notebook estiver em execução.",
};

export default function followUpdate() {
  // Another front end may load modules too, and a reload would not change it.
  const isEasel = document.querySelector('script[src="/check-browser.js"]');
  if (isEasel && !document.querySelector('meta[name="easel-build"]')) void waitForNewHost().then(reloadAtPause);
}

async function waitForNewHost() {
  const banner = Object.assign(document.createElement("div"), { className: "banner", role: "status" });
  banner.textContent = waiting[document.documentElement.lang.slice(0, 2)] ?? waiting.en;
  for (;;) {
    const { version } = await fetch("/global/health")
      .then((response) => response.json())
      .catch(() => ({}));
    if (version && version !== "0.1.0") return banner.remove();
    if (version && !banner.isConnected) document.querySelector(".dock")?.prepend(banner);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

function reloadAtPause() {
  let timer;
  const postpone = () => {
    clearTimeout(timer);
    timer = setTimeout(() => location.reload(), 1500);
  };
  for (const type of ["keydown", "input", "pointerdown"]) addEventListener(type, postpone, true);
  postpone();
}
