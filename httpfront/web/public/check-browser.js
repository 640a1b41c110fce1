// Runs before the page, in syntax that old browsers read too, and tells them which versions work.
(() => {
  const isRecent =
    Promise.withResolvers &&
    Map.groupBy &&
    AbortSignal.any &&
    CSS.supports("color", "light-dark(red, blue)") &&
    CSS.supports("selector(:has(&))");
  if (isRecent) return;
  const versions = "Chrome 123, Edge 123, Firefox 128, Safari 17.5";
  const messages = {
    en: `This browser is too old for Easel. These versions and later ones work: ${versions}.`,
    zh: `此浏览器版本过旧，无法运行 Easel。以下及更新的版本可用：${versions}。`,
    pt: `Este navegador é antigo demais para o Easel. Estas versões e as mais novas funcionam: ${versions}.`,
  };
  const notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.style.cssText = "margin: 20vh auto; max-width: 30em; padding: 1em; font: 18px/1.5 sans-serif";
  notice.textContent = messages[navigator.language.slice(0, 2)] || messages.en;
  document.getElementById("root").replaceWith(notice);
})();
