// Package surface is the host half of the surface bridge: it asks the browser what is selected,
// carries the agent's edits to it, and describes both to the model.
//
// A [Broker] has three parts: the [Queue] of operations with the browsers that poll it, the registered [Modules],
// and the agent's [Tools].
//
// The browser keeps a long poll open, and each call here becomes one operation in that poll's answer.
// The guarantees:
//
//   - An operation is handed over at most once, to the browser that was used last among those that show its
//     session. If none does, a call of the agent's goes to any browser that asks for such calls.
//   - With nobody polling, a call of the agent's goes to the unseen page in the host's own browser, and any other
//     fails at once. The gap between two polls counts as polling.
//   - If a page takes a call of the agent's and falls silent, another gets it as a new operation. For an edit that
//     happens only if the first page has saved nothing, and it can then no longer do so.
//   - An operation reported as undelivered or aborted has not run and never will.
//     One that was handed over and not settled is reported as unknown.
//   - A late or repeated settle changes nothing.
//   - Every answer is validated, because the browser is not trusted.
package surface
