import { useEffect, useState, useSyncExternalStore } from "react";
import { useAddress } from "../../state/address";
import { isPhone } from "../../ui/device";

// On a phone, or beside a panel in a small window, the sidebar is a drawer over the chat, so that the chat stays wide.
const small = matchMedia("(max-width: 1360px)");

function onResize(listener: () => void): () => void {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}

export function useSidebar(panelOpen: boolean, panelMaximized: boolean) {
  const drawer = useSyncExternalStore(onResize, () => panelMaximized || isPhone() || (panelOpen && small.matches));
  const [docked, setDocked] = useState(true);
  const [drawn, setDrawn] = useState(false);
  useEffect(() => useAddress.subscribe(() => setDrawn(false)), []);
  return { drawer, open: drawer ? drawn : docked, setOpen: drawer ? setDrawn : setDocked };
}
