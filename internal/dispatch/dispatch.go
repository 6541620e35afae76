// Package dispatch is the path of every call: check the caller, run the tool,
// and hand whatever came of it, an error too, to egress.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"zavesa/internal/access"
	"zavesa/internal/call"
	"zavesa/internal/egress"
	"zavesa/internal/guard"
	"zavesa/internal/infobase"
	"zavesa/internal/rules"
	"zavesa/internal/tools"
)

// Options are what a dispatcher works with.
type Options struct {
	People *access.People
	Bases  *infobase.Registry
	Tools  []tools.Tool
	// Masker gives the masker of a call that has not reached a base yet.
	Masker func(context.Context, call.Strictness) (egress.Masker, error)
	Exit   *egress.Exit
	Limits Limits
	Log    *slog.Logger
}

// A Dispatcher is safe for concurrent use.
type Dispatcher struct {
	Options
	limiter *limiter
}

// New returns a dispatcher.
func New(o Options) *Dispatcher { return &Dispatcher{Options: o, limiter: newLimiter(o.Limits)} }

// List gives the tools that the key's holder may call now.
func (d *Dispatcher) List(ctx context.Context, keyID string, door call.Door) (egress.Listing, error) {
	caller, err := d.People.CallerOfKey(ctx, keyID)
	if err != nil {
		return egress.Listing{}, err
	}
	var offered []call.Tool
	for _, tool := range d.Tools {
		if mayEnter(caller, door) && caller.Can(tool.Needs) {
			offered = append(offered, tool.Tool)
		}
	}
	return egress.NewListing(offered), nil
}

// Call runs one call. Its rights are read now, so a change of role holds at once.
func (d *Dispatcher) Call(ctx context.Context, request call.Request) egress.Reply {
	o := egress.Outcome{Tool: recordedName(request.Tool), Arguments: request.Arguments}
	caller, err := d.People.CallerOfKey(ctx, request.KeyID)
	o.Caller = caller
	masker, noMasker := d.Masker(context.WithoutCancel(ctx), caller.Strictness)
	if noMasker == nil {
		o.Masker = masker
	}
	if err = cmp.Or(err, noMasker); err == nil {
		var leave func()
		if leave, err = d.limiter.enter(caller.KeyID, time.Now()); err == nil {
			defer leave() // masking takes memory too, so the place is held until the reply is made
			err = d.run(ctx, request, &o)
		}
	}
	if err != nil {
		o.Refusal = d.refusalFor(err, o)
	}
	return d.Exit.Release(ctx, o)
}

var errPanic = errors.New("a tool panicked")

func (d *Dispatcher) run(ctx context.Context, request call.Request, o *egress.Outcome) (err error) {
	defer func() {
		// A panic's value can hold data, so only its type is kept.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w with a value of type %T", errPanic, cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, d.Limits.CallTimeout)
	defer cancel()

	i := slices.IndexFunc(d.Tools, func(tool tools.Tool) bool { return tool.Name == request.Tool })
	switch {
	case !mayEnter(o.Caller, request.Door):
		return lacks(call.DevUse)
	case i < 0:
		return d.refuseUnknown(ctx, request.Door, o)
	case !o.Caller.Can(d.Tools[i].Needs):
		return lacks(d.Tools[i].Needs)
	}
	return d.Tools[i].Run(ctx, o)
}

func mayEnter(caller call.Caller, door call.Door) bool {
	return door == call.MainDoor || caller.Can(call.DevUse)
}

func lacks(permission call.Permission) error {
	return call.Refuse(call.Forbidden, fmt.Sprintf("У вашей роли нет права %s.", permission), "Попросите его у администратора шлюза.")
}

// refusalFor never repeats the text of an error that is not a refusal.
func (d *Dispatcher) refusalFor(err error, o egress.Outcome) *call.Refusal {
	if refusal, ok := errors.AsType[*call.Refusal](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, access.ErrBadKey):
		return call.Refuse(call.Forbidden, "Ключ отозван или истёк.", "Попросите новый у администратора шлюза.")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return call.Refuse(call.UpstreamError, "Вызов прерван или не уложился в отведённое время.", "Сузьте отбор и повторите.")
	}
	d.Log.Error("a call failed inside the gateway", "tool", o.Tool, "base", o.Base, "error", err)
	code := call.UpstreamError
	if errors.Is(err, errPanic) || errors.Is(err, guard.ErrJudging) || errors.Is(err, rules.ErrUnusable) {
		code = call.MaskingFailed
	}
	return call.Refuse(code, "Внутренняя ошибка шлюза; ответ не передан.", "Повторите позже; если отказ повторится, сообщите администратору шлюза.")
}
