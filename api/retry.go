package api

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

// The pause between attempts doubles from the one to the other.
const (
	shortestPause = 20 * time.Millisecond
	longestPause  = time.Second
)

// passing marks a failure that another attempt may not meet. Callers never see it.
type passing struct{ error }

// settled takes that mark off.
func settled(err error) error {
	if p, ok := errors.AsType[passing](err); ok {
		return p.error
	}
	return err
}

// unreached sorts the failure of a request that got no answer.
func unreached(err error) error {
	if _, distrusted := errors.AsType[*tls.CertificateVerificationError](err); distrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return err
	}
	return passing{err}
}

// refused sorts a refusal by its status.
func refused(status int, err error) error {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return passing{err}
	}
	return err
}

// backoff spaces out the attempts at one call.
type backoff struct {
	patience  time.Duration
	until     time.Time // set at the first failure
	pause     time.Duration
	cancelled bool
}

// again waits, and reports true, if err is worth another attempt.
func (b *backoff) again(ctx context.Context, err error) bool {
	if _, ok := errors.AsType[passing](err); !ok || b.cancelled {
		return false
	}
	if b.until.IsZero() {
		b.until = time.Now().Add(b.patience)
	}
	left := time.Until(b.until)
	if left <= 0 {
		return false
	}
	b.pause = min(max(2*b.pause, shortestPause), longestPause)
	select {
	case <-ctx.Done(): // The next attempt fails at once, with the context's error.
		b.cancelled = true
	case <-time.After(min(left, b.pause/2+rand.N(b.pause/2))): // Chance keeps clients from coming back together.
	}
	return true
}
