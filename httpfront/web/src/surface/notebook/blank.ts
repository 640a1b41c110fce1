const blank = {
  cells: [{ cell_type: "code", execution_count: null, id: "first", metadata: {}, outputs: [], source: [] }],
  metadata: {},
  nbformat: 4,
  nbformat_minor: 5,
};

export const blankNotebook = `${JSON.stringify(blank, null, 1)}\n`;
