// Package live joins Pi's running sessions to its stored ones: who owns a session, what it is
// doing, and the feed of events about it.
//
// The guarantees:
//
//   - One writer. A session is changed only through the Pi that holds its lease. If none does,
//     a worker is started for it. Reading starts nothing.
//   - A finished message is always projected from the session's entries, so what a client
//     assembles from events is what it reads after a restart. Only a streaming reply and the
//     progress of its tools live in memory.
//   - A session's events are published in the order in which Pi reported them, and a [View] names
//     the last event that it contains.
//   - No client can slow Pi or another client; see package feed.
//
// The hub only finds the session that a call names. The work is done under bridge/internal: session
// is one session, peer is the connection to one Pi, and pool runs the workers.
package live
