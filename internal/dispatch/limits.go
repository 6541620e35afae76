package dispatch

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"golang.org/x/time/rate"

	"zavesa/internal/call"
)

// Limits bound the work that callers can cause.
type Limits struct {
	// CallsPerMinute is for each key; 0 is no limit.
	CallsPerMinute int
	// InFlight is for all keys together.
	InFlight int
	// MaskingBytes bounds the large answers being masked at once, each of which takes several times its size.
	MaskingBytes int64
	// Patience is how long a call waits for its tool. A read then goes on as a job.
	Patience time.Duration

	// Jobs, JobsPerUser and JobBytes bound the reads that go on, and their waiting results.
	Jobs, JobsPerUser, JobBytes int
	JobTimeout, JobKept         time.Duration
}

// DefaultLimits leave time to mask and record before a client gives up, after 60 seconds.
func DefaultLimits(callsPerMinute int) Limits {
	return Limits{
		CallsPerMinute: callsPerMinute, InFlight: 256, MaskingBytes: 64 << 20, Patience: 45 * time.Second,
		Jobs: 32, JobsPerUser: 4, JobBytes: 256 << 20, JobTimeout: 10 * time.Minute, JobKept: 5 * time.Minute,
	}
}

type limiter struct {
	limits Limits
	places chan struct{}
	room   *semaphore.Weighted
	// rates holds a *rate.Limiter for each key that has called.
	rates sync.Map
}

func newLimiter(limits Limits) *limiter {
	return &limiter{limits: limits, places: make(chan struct{}, limits.InFlight), room: semaphore.NewWeighted(limits.MaskingBytes)}
}

// enter admits a call at once or refuses it; it never waits.
func (l *limiter) enter(keyID string, now time.Time) (leave func(), err error) {
	if perMinute := l.limits.CallsPerMinute; perMinute > 0 {
		bucket, _ := l.rates.LoadOrStore(keyID, rate.NewLimiter(rate.Limit(float64(perMinute)/60), perMinute))
		if !bucket.(*rate.Limiter).AllowN(now, 1) {
			return nil, call.Refuse(call.Busy, fmt.Sprintf("С одним ключом можно делать не больше %d вызовов в минуту.", perMinute),
				"Подождите минуту; за один вызов можно получить больше строк.")
		}
	}
	select {
	case l.places <- struct{}{}:
		return func() { <-l.places }, nil
	default:
		return nil, errOverloaded
	}
}

var errOverloaded = call.Refuse(call.Busy, "Шлюз сейчас перегружен.", "Повторите через несколько секунд.")

// makeRoom admits an answer of this size to masking. A large one waits a little for others to finish.
func (l *limiter) makeRoom(ctx context.Context, size int) (leave func(), err error) {
	const small, patience = 1 << 20, 2 * time.Second
	if size < small {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	weight := min(int64(size), l.limits.MaskingBytes)
	if l.room.Acquire(ctx, weight) != nil {
		return nil, errOverloaded
	}
	return func() { l.room.Release(weight) }, nil
}
