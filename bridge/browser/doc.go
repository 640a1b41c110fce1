// Package browser is the host's own browser: the user's Chrome, Edge or Chromium, run without a window.
//
// It has two uses, each in a process and a profile of its own. The [UnseenPage] is Easel's page, which performs the
// agent's calls while the user has none open. A [Tab] shows the user's app at its real address, for the agent to
// drive and for any [Viewer] to watch and use.
//
// The guarantees:
//
//   - A browser starts when it is first needed. It ends when it has been idle for a while, and with this process.
//   - After a crash, the next use starts another.
//   - The agent opens, reads and acts on only pages from loopback. A tab goes to another site only in the user's hands.
//   - No app's request reaches a sidecar, and no app's profile holds a key of Easel's.
//   - No script of the agent's is run. Its targets and values reach a page as data.
package browser
