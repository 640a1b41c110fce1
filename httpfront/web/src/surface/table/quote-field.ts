/** It has a file of its own, since the worker that reads workbooks cannot load the page's words. */
export const quoteField = (value: string): string => `"${value.replaceAll('"', '""')}"`;
