/** Finds a phrase as the search does: in any case, and with any white space for its own. */
export function phrasePattern(phrase: string): RegExp {
  return new RegExp(escaped(phrase.trim()).replace(/\s+/g, "\\s+"), "giu");
}

/** Finds what the page shows for a piece of Markdown, which may be cut out of the middle of a link or of emphasis. */
export function renderedPattern(markdown: string): RegExp | undefined {
  const text = markdown
    .replaceAll("&#", "&")
    .replace(/\](\([^)]*\)?|\[[^\]]*\]?)|```\w*|\[[ xX]\]|<br\s*\/?>|(?<!\S)\d+[.)](?!\S)/g, " ")
    .replace(/[\s*_~`\\[\]<>#|!:+-]+/g, " ")
    .trim();
  // Between the words stands whatever was no markup after all, or nothing.
  const pattern = escaped(text).replaceAll(" ", "[^\\p{L}]{0,12}?").replace(/&\w+;/g, ".");
  return text ? new RegExp(pattern, "giu") : undefined;
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
