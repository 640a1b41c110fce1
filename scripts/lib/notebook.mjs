// Small notebooks, as Jupyter saves them.
export const codeCell = (id, source, output, count = 1) => ({
  cell_type: "code",
  execution_count: output ? count : null,
  id,
  metadata: {},
  outputs: output ? [{ name: "stdout", output_type: "stream", text: [output] }] : [],
  source: source.split(/(?<=\n)/),
});

export const notebookOf = (...cells) =>
  `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
