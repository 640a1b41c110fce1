// Hands another front end the secret from the link's fragment, so that no served page holds it.
{
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (fragment.has("token")) {
    sessionStorage.setItem("easel.secret", fragment.get("token"));
    history.replaceState(null, "", location.pathname + location.search);
  }
  window.PI_BOOT_DATA = { baseUrl: location.origin, token: sessionStorage.getItem("easel.secret") ?? "" };
}
