package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"
	"weak"

	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/call"
	"zavesa/internal/egress"
	"zavesa/internal/tools"
)

const progressEvery = 2 * time.Second

var (
	errStillRunning = call.Refuse(call.StillRunning, "1С ещё считает; шлюз продолжает ждать её ответа.",
		"Повторите этот же вызов с теми же аргументами: он получит результат и не начнёт работу заново.")
	errNoRoom = call.Refuse(call.Busy, "1С отвечает долго, а долгих запросов уже слишком много.", "Дождитесь начатых или сузьте отбор.")
)

// A job is a read that may outlast the call that started it.
type job struct {
	// outcome and err are the job's own until done is closed.
	outcome egress.Outcome
	err     error
	done    chan struct{}
	cancel  context.CancelFunc

	user     string
	progress chan [2]float64
	// rules is the masker at the start. Another one means that the rules have changed since.
	rules egress.Masker
	bytes int
}

// A jobKey has the caller's rights in it: they decide what may be asked, not only what is masked.
type jobKey struct{ user, rights, tool, arguments string }

type jobs struct {
	mu     sync.Mutex
	parked map[jobKey]*job
}

func keyOf(tool string, o *egress.Outcome) jobKey {
	c, arguments := o.Caller, jsontext.Value(o.Arguments).Clone()
	_ = arguments.Format(jsontext.ReorderRawObjects(true)) // what is not JSON is refused before it gets slow
	return jobKey{c.UserID, fmt.Sprint(c.Strictness, c.Permissions, c.AllBases, c.Bases), tool, string(arguments)}
}

// read runs a tool that changes nothing, or picks up the same read where it was left running.
func (d *Dispatcher) read(ctx context.Context, tool *tools.Tool, request call.Request, o *egress.Outcome) error {
	j, wasParked := d.jobs.find(request.Tool, o)
	if !wasParked {
		j = d.start(ctx, tool, *o)
	}
	switch {
	case d.wait(ctx, j, request.Progress):
		if wasParked {
			d.jobs.drop(keyOf(request.Tool, o), j)
		}
		return j.collect(ctx, wasParked, o)
	case wasParked || ctx.Err() == nil && d.park(ctx, keyOf(request.Tool, o), j):
		return errStillRunning
	}
	j.cancel()
	<-j.done
	*o = j.outcome
	return cmp.Or[error](ctx.Err(), errNoRoom)
}

func (d *Dispatcher) start(ctx context.Context, tool *tools.Tool, o egress.Outcome) *job {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), d.Limits.JobTimeout)
	j := &job{outcome: o, done: make(chan struct{}), cancel: cancel, user: o.Caller.UserID, rules: o.Masker, progress: make(chan [2]float64, 16)}
	j.outcome.Progress = func(done, total float64) {
		select {
		case j.progress <- [2]float64{done, total}:
		default:
		}
	}
	go func() {
		defer close(j.done)
		defer cancel()
		j.err = runSafely(ctx, tool, &j.outcome)
	}()
	return j
}

// wait reports whether the job ended in time. Progress is numbers alone, so it needs no masking.
func (d *Dispatcher) wait(ctx context.Context, j *job, tell func(done, total float64)) bool {
	patience, ticker := time.NewTimer(d.Limits.Patience), time.NewTicker(progressEvery)
	defer patience.Stop()
	defer ticker.Stop()
	told := -1.0
	report := func(done, total float64) {
		if tell != nil && done > told {
			told = done
			tell(done, total)
		}
	}
	for {
		select {
		case step := <-j.progress:
			report(step[0], step[1])
			ticker.Reset(progressEvery)
		case <-ticker.C:
			report(max(told, 0)+1, 0)
		case <-j.done:
			if len(j.progress) == 0 {
				return true
			}
		case <-patience.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func (j *job) collect(ctx context.Context, wasParked bool, o *egress.Outcome) error {
	caller := o.Caller
	*o = j.outcome
	if o.Caller = caller; wasParked && o.Remask != nil {
		masker, err := o.Remask(ctx)
		if err != nil {
			return err
		}
		o.Masker = masker
	}
	return j.err
}

// park keeps a job for the same call to come again, if there is room.
func (d *Dispatcher) park(ctx context.Context, key jobKey, j *job) bool {
	d.jobs.mu.Lock()
	defer d.jobs.mu.Unlock()
	own := 0
	for _, other := range d.jobs.parked {
		if other.user == j.user {
			own++
		}
	}
	if d.jobs.parked[key] != nil || own >= d.Limits.JobsPerUser || len(d.jobs.parked) >= d.Limits.Jobs {
		return false
	}
	d.jobs.parked[key] = j
	go d.keep(context.WithoutCancel(ctx), key, j)
	return true
}

// keep holds a parked job's result for a while, within the memory allowed.
func (d *Dispatcher) keep(ctx context.Context, key jobKey, j *job) {
	<-j.done
	// The call that was told to come again had nothing to record of them.
	if o := j.outcome; len(o.Guesses) > 0 {
		o.Refusal = errStillRunning
		d.Exit.Release(ctx, o)
	}
	if !d.jobs.weigh(j, d.Limits.JobBytes) {
		d.jobs.drop(key, j)
	}
	forgotten := weak.Make(j) // a result that was picked up must not wait for the timer
	time.AfterFunc(d.Limits.JobKept, func() { d.jobs.drop(key, forgotten.Value()) })
}

func (t *jobs) find(tool string, o *egress.Outcome) (*job, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.parked) == 0 {
		return nil, false
	}
	key := keyOf(tool, o)
	j := t.parked[key]
	if j != nil && j.rules != o.Masker {
		j.cancel()
		delete(t.parked, key)
		return nil, false
	}
	return j, j != nil
}

func (t *jobs) drop(key jobKey, j *job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.parked[key] == j {
		delete(t.parked, key)
	}
}

// weigh counts a finished job's result, and reports whether all still fit.
func (t *jobs) weigh(j *job, limit int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	j.bytes = j.outcome.Size()
	for _, other := range t.parked {
		limit -= other.bytes
	}
	return limit >= 0
}
