// Package session is one of Pi's sessions as Easel serves it, whether a terminal holds it, a worker
// does, or it is only a file.
//
// Each [Session] has one owner: a goroutine that works through the session's inbox, and that alone
// touches its fields. The owner may read the disk and start a process, which delays only this
// session, but it never waits for Pi. What waits for Pi is a change. Changes run one at a time from
// a second queue, in the order asked, except that Stop overtakes those that wait.
//
// Exported methods are safe for concurrent use. An unexported method runs on the owner, unless it
// takes a context or its comment says otherwise.
package session
