let editors = 0;

/**
 * Excalidraw's icons clip by ids that every editor on the page repeats. A reference finds the first, which clips
 * everything away if its tab is hidden. This gives each editor's icons ids of their own, until `wrapper` is dropped.
 */
export function keepSvgIdsApart(wrapper: HTMLElement): void {
  const suffix = `-editor-${++editors}`;
  const rename = () => {
    for (const clip of wrapper.querySelectorAll(`.excalidraw svg clipPath[id]:not([id*="${suffix}"])`)) {
      const id = clip.id + suffix;
      for (const user of clip.closest("svg")?.querySelectorAll(`[clip-path="url(#${clip.id})"]`) ?? []) {
        user.setAttribute("clip-path", `url(#${id})`);
      }
      clip.id = id;
    }
  };
  new MutationObserver(rename).observe(wrapper, { childList: true, subtree: true });
}
