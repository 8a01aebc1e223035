package api

import (
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

// The pause between attempts starts at the first of these, and doubles up to the second.
const (
	minPause = 20 * time.Millisecond
	maxPause = time.Second
)

// transientError marks a failure that is worth a retry. Callers never see it.
type transientError struct{ error }

// unwrapTransient removes that mark from an error, if it has it.
func unwrapTransient(err error) error {
	if p, ok := errors.AsType[transientError](err); ok {
		return p.error
	}
	return err
}

// transportError marks the error of a request that got no answer as transient, unless its cause is a wrong
// certificate or scheme.
func transportError(err error) error {
	if _, distrusted := errors.AsType[*tls.CertificateVerificationError](err); distrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return err
	}
	return transientError{err}
}

// statusError marks an error as transient if its status says that the server is busy or away.
func statusError(status int, err error) error {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return transientError{err}
	}
	return err
}

// backoff spaces out the attempts at one call.
type backoff struct {
	timeout   time.Duration
	deadline  time.Time // set at the first failure
	pause     time.Duration
	cancelled bool
}

// wait pauses and reports true if err is worth another attempt.
func (b *backoff) wait(ctx context.Context, err error) bool {
	if _, ok := errors.AsType[transientError](err); !ok || b.cancelled {
		return false
	}
	if b.deadline.IsZero() {
		b.deadline = time.Now().Add(b.timeout)
	}
	left := time.Until(b.deadline)
	if left <= 0 {
		return false
	}
	b.pause = min(max(2*b.pause, minPause), maxPause)
	select {
	case <-ctx.Done(): // The next attempt fails at once, with the context's error.
		b.cancelled = true
	case <-time.After(min(left, b.pause/2+rand.N(b.pause/2))): // Jitter keeps clients from retrying together.
	}
	return true
}
