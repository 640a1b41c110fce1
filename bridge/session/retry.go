package session

import (
	"cmp"
	"time"

	"github.com/pi-easel/pi-easel/bridge/chat"
	"github.com/pi-easel/pi-easel/bridge/internal/event"
)

// Pi's defaults for retry.baseDelayMs and retry.maxAgentDelayMs.
const (
	defaultRetryDelay    = 2000
	defaultMaxRetryDelay = 60_000
)

// retrySignal is how long after a failed run Pi has settled, unless it is going to try again.
// An extension hears of a retry in no other way.
const retrySignal = 150 * time.Millisecond

func retryStatus(attempt int, message string, delayMillis int64) event.Status {
	return event.Status{Type: "retry", Attempt: attempt, Message: message, Next: time.Now().UnixMilli() + delayMillis}
}

// expectRetry follows the end of a run. A worker announces its retries; a terminal's are inferred.
func (b *Binding) expectRetry() {
	if b.pi.Worker != nil {
		b.showAnnouncedRetry()
		return
	}
	failure := b.failure
	if failure == nil || failure.Name != chat.APIError {
		return
	}
	delay := cmp.Or(b.started.RetryDelay, defaultRetryDelay) << min(b.failures-1, 20)
	retry := retryStatus(b.failures, failure.Data.Message, min(delay, cmp.Or(b.started.MaxRetryDelay, defaultMaxRetryDelay)))
	b.session.after(retrySignal, func() {
		if b.failure == failure && b.reply == nil && !b.started.Compacting {
			b.retry = retry
			b.session.publishState()
		}
	})
}

// announceRetry takes a retry from a worker's stdout, which may be ahead of the extension's reports or behind them.
func (b *Binding) announceRetry(retry event.Status) {
	b.announced = retry
	b.showAnnouncedRetry()
}

func (b *Binding) showAnnouncedRetry() {
	if b.failure != nil && b.reply == nil && b.announced.Next > time.Now().UnixMilli() {
		b.retry = b.announced
		b.session.publishState()
	}
}
