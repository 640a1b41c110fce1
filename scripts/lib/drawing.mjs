/** An Excalidraw file with a row of labelled boxes, given as {id: label}. */
export function drawing(labels) {
  const common = { angle: 0, strokeColor: "#1e1e1e", backgroundColor: "transparent", version: 1, isDeleted: false };
  const elements = Object.entries(labels).flatMap(([id, text], i) => {
    const box = { x: 100 + 220 * i, y: 200, width: 160, height: 80 };
    const [label, width] = [`${id}-label`, text.length * 11];
    return [
      {
        ...common,
        ...box,
        id,
        type: "rectangle",
        seed: i + 1,
        roundness: { type: 3 },
        boundElements: [{ id: label, type: "text" }],
      },
      {
        ...common,
        ...{ x: box.x + (box.width - width) / 2, y: box.y + 27.5, width, height: 25 },
        ...{ id: label, type: "text", containerId: id, text, originalText: text },
        ...{ fontSize: 20, fontFamily: 5, lineHeight: 1.25, textAlign: "center", verticalAlign: "middle" },
      },
    ];
  });
  const file = { type: "excalidraw", version: 2, elements, appState: { viewBackgroundColor: "#ffffff" }, files: {} };
  return `${JSON.stringify(file, null, 2)}\n`;
}
