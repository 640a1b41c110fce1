// Package session is Pi's sessions as Easel serves them, whether a terminal holds one, a worker does, or it is only a file.
//
// The guarantees:
//
//   - One writer. A session is written only through the Pi that holds its lease. If none does,
//     a worker is started for it. Reading starts nothing.
//   - A finished message is always converted from the session's entries, so what a client assembles from
//     events is what it reads after a restart. Only a streaming reply and its tools' output live in memory.
//   - A session's events are published in the order in which Pi reported them, and a [View] names
//     the last event that it contains.
//   - A session that is slow delays no other, and no list. Lists read the snapshots that sessions publish,
//     and a snapshot is never older than the session's latest event.
//
// Each session has a loop: one goroutine that runs one function at a time. The loop may read the disk and start
// a process, but it never waits for Pi. All that can vary is in sessionState and bindingState, and in the packages
// prompts, reply, shell, dialogs and lease. Only a function on the loop is given any of those; see package actor.
// Every other type here is safe for concurrent use.
//
// Work that waits for Pi is a job. A session's jobs run one at a time and in order, except that Stop
// overtakes those that have not started.
package session
