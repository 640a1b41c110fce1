export const isMarkdownPath = (path: string): boolean => /\.(md|markdown|mdown|mkd)$/i.test(path);
