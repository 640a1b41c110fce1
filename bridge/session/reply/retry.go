package reply

import (
	"cmp"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/events"
)

// Pi's defaults for retry.baseDelayMs and retry.maxAgentDelayMs.
const (
	defaultRetryDelay    = 2000
	defaultMaxRetryDelay = 60_000
)

type retry struct {
	failures  int           // failed replies in a row
	announced events.Status // the latest retry on a worker's stdout
	shown     events.Status
}

func retryStatus(attempt int, message string, delayMillis int64) events.Status {
	return events.Status{Type: "retry", Attempt: attempt, Message: message, Next: time.Now().UnixMilli() + delayMillis}
}

// Retry is the session's status while Pi waits to try a failed request again.
func (s *Stream) Retry() (status events.Status, waiting bool) {
	return s.retry.shown, s.retry.shown.Attempt > 0
}

// AnnounceRetry takes a retry from a worker's stdout. The extension may report the failed reply before or after that.
func (s *Stream) AnnounceRetry(attempt int, message string, delayMillis int64) {
	s.retry.announced = retryStatus(attempt, message, delayMillis)
	s.ShowAnnouncedRetry()
}

// ShowAnnouncedRetry shows a worker's retry, if both it and the failed reply have been reported.
func (s *Stream) ShowAnnouncedRetry() {
	if s.failure != nil && s.partial == nil && s.retry.announced.Next > time.Now().UnixMilli() {
		s.retry.shown = s.retry.announced
	}
}

// InferRetry works out the retry that would follow a run in a terminal, which announces none. The delays are Pi's
// settings, in milliseconds. The result is nil if there can be no retry. Calling it shows the retry, unless Pi has moved on.
func (s *Stream) InferRetry(firstDelay, maxDelay int64) (show func()) {
	failure, attempt := s.failure, s.retry.failures
	if failure == nil || failure.Name != chat.APIError {
		return nil
	}
	delay := cmp.Or(firstDelay, defaultRetryDelay) << min(attempt-1, 20)
	status := retryStatus(attempt, failure.Data.Message, min(delay, cmp.Or(maxDelay, defaultMaxRetryDelay)))
	return func() {
		if s.failure == failure && s.partial == nil {
			s.retry.shown = status
		}
	}
}
