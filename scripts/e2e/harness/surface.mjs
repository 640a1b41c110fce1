/** A 1 by 1 PNG. */
export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/**
 * Answers the bridge's poll by hand, for tests of the host half that need to choose each answer. Set `selection`, or
 * replace `answer(operation)`, which returns a result's fields or nothing to stay silent.
 */
export async function attachSurface(client, session = client.sessionId) {
  const abort = new AbortController();
  const surface = {
    operations: [],
    selection: [],
    answer: () => ({ ok: true, value: surface.selection }),
    /** Selects boxes with these ids in main.excalidraw. */
    select(ids, extra = {}) {
      const elements = ids.map((id) => ({ id, type: "rectangle", text: `box ${id}` }));
      const resource = { path: `${client.world.project}/main.excalidraw`, display: "main" };
      surface.selection = [{ source: "excalidraw", revision: 1, resource, elements, ...extra }];
    },
    detach: () => abort.abort(),
  };
  client.world.onClose(surface.detach);
  const poll = async (hold) => {
    const path = `/api/data-canvas/ops?sessionId=${session}&hold=${hold}`;
    const { operations } = await (await client.fetch("GET", path, undefined, { signal: abort.signal })).json();
    for (const operation of operations) {
      surface.operations.push(operation);
      const result = surface.answer(operation);
      if (result)
        await client.post("/api/data-canvas/settle", {
          sessionId: session,
          results: [{ id: operation.id, ...result }],
        });
    }
  };
  await poll(0);
  (async () => {
    for (;;) await poll(20_000);
  })().catch(() => {});
  return surface;
}
