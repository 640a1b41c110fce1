/**
 * On a phone, the browser's Back closes what covers the conversation, the latest first. Each such layer has an entry in
 * the browser's history, with the same address and the number of open layers as its state.
 *
 * A layer that closes in another way leaves its entry behind, because `history.back()` takes effect later and could
 * undo a navigation that follows it. The next layer uses that entry again, and Back passes over it.
 */

import { useEffect, useEffectEvent } from "react";
import { useAddress } from "./address";

const layers: { close(): void }[] = [];

const currentEntry = () => ({ address: location.hash, depth: Number(history.state?.layers ?? 0) });

let entry = currentEntry();
useAddress.subscribe(() => {
  entry = currentEntry();
});

addEventListener("popstate", () => {
  const left = entry;
  entry = currentEntry();
  const closing = layers.splice(entry.depth).reverse();
  for (const layer of closing) layer.close();
  if (closing.length === 0 && entry.address === left.address && entry.depth < left.depth) history.back();
});

export function useBackCloses(isLayer: boolean, close: () => void): void {
  const onBack = useEffectEvent(close);
  useEffect(() => {
    if (!isLayer) return;
    const layer = { close: () => onBack() };
    layers.push(layer);
    if (currentEntry().depth < layers.length) history.pushState({ layers: layers.length }, "");
    entry = currentEntry();
    return () => {
      if (layers.includes(layer)) layers.splice(layers.indexOf(layer), 1);
    };
  }, [isLayer]);
}
