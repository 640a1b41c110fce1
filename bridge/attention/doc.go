// Package attention decides which sessions need the user, keeps what has been read, and raises an alert when a session
// asks, fails or finishes while nobody is looking at it.
//
// A session's loop only notes what has happened, and never waits here. The session is then looked at in a goroutine of
// its own, so a slow one delays no other. An alert is raised only for what this sidecar has seen happen, so a restart
// repeats none for old replies, and two sidecars never raise the same.
package attention
