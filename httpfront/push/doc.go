// Package push sends alerts as Web Push messages (RFC 8030, 8291 and 8292), and keeps the subscriptions.
//
// It makes no request while nobody has subscribed. Each message is delivered by a goroutine of its own, so a push
// service that is slow or silent delays nothing else.
package push
