// Package egress is the one way out: it masks an answer, commits its tokens
// and its audit record together, and trims it.
//
// If masking fails, panics or runs out of time, or the record cannot be
// written, the caller gets a refusal and nothing of the answer.
package egress

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"zavesa/internal/audit"
	"zavesa/internal/call"
	"zavesa/internal/mask"
	"zavesa/internal/store"
	"zavesa/internal/token"
	"zavesa/internal/vault"
)

const recordTimeout = 15 * time.Second

// A Masker replaces personal data; [mask.Masker] is the real one.
type Masker interface {
	JSON(ctx context.Context, doc []byte, src mask.Source, replace mask.Replacer) ([]byte, error)
	Text(ctx context.Context, text string, replace mask.Replacer) (string, error)
}

// An Exit lets replies out. It is safe for concurrent use.
type Exit struct {
	Store       *store.Store
	Vault       *vault.Vault
	Trail       *audit.Trail
	MaskTimeout time.Duration
	Log         *slog.Logger
}

// An Outcome is how a call ended, before masking.
type Outcome struct {
	Caller call.Caller
	// Masker follows the caller's strictness and the rules in force. Without one, nothing leaves.
	Masker Masker
	// Remask, if set, gives the masker anew for an answer that had to wait.
	Remask func(context.Context) (Masker, error)
	// Progress, if set, tells the caller how far the work is.
	Progress func(done, total float64)
	// Base, Tool and Detail go into the record as they are: they must be names
	// that the gateway knows, not the caller's text.
	Base, Tool, Detail string
	// Arguments are the caller's own JSON; nothing of it gets a real token in a refusal.
	Arguments []byte
	// Guesses are the clear values that were compared with masked fields.
	Guesses []string

	// Body is the answer's JSON; Source says whose data it holds.
	Body   []byte
	Source mask.Source
	Layout Layout
	// Parts are more documents, each masked by its own source. Assemble then makes
	// the answer of the masked body and parts; it must add nothing else from 1C but keys and sums.
	Parts    []Part
	Assemble func(body []byte, parts [][]byte) ([]byte, error)

	// Refusal, if set, goes out instead of Body.
	Refusal *call.Refusal
}

// A Part is JSON that has a source of its own.
type Part struct {
	Body   []byte
	Source mask.Source
}

var errMasking = errors.New("masking failed")

// Release turns an outcome into a reply, after its record is on disk.
func (e *Exit) Release(ctx context.Context, o Outcome) Reply {
	// A client that has left still gets its record.
	ctx = context.WithoutCancel(ctx)

	text, err := e.maskAndRecord(ctx, o)
	if errors.Is(err, errMasking) {
		e.Log.Error("an answer was withheld", "tool", o.Tool, "base", o.Base, "error", err)
		if err = e.recordFailure(ctx, o); err == nil {
			return Plain(call.MaskingFailed)
		}
	}
	if err != nil {
		e.Log.Error("a call could not be recorded", "tool", o.Tool, "base", o.Base, "error", err)
		return Plain(call.AuditFailed)
	}
	if o.Refusal != nil {
		return Reply{text: string(text)}
	}
	trimmed, err := trim(text, o.Caller.Verbosity, o.Layout)
	if err != nil {
		e.Log.Error("a masked answer is not valid JSON", "tool", o.Tool, "base", o.Base)
		return Plain(call.MaskingFailed)
	}
	return Reply{text: string(trimmed), ok: true}
}

func (e *Exit) maskAndRecord(ctx context.Context, o Outcome) ([]byte, error) {
	if o.Masker == nil {
		return nil, errors.Join(errMasking, errors.New("the masking rules are not known"))
	}
	// A second pass is needed only when a token turns out to be another value's.
	for range token.MaxAttempt + 1 {
		p := e.newPass(o)
		text, err := p.run(ctx, o.Masker, e.MaskTimeout)
		if err != nil {
			return nil, err
		}
		if recorded, err := e.commit(ctx, p, o.code()); err != nil || recorded {
			return text, err
		}
	}
	return nil, errors.Join(errMasking, errors.New("tokens keep colliding"))
}

// recordFailure keeps the guesses, which reached 1C even though no answer leaves.
func (e *Exit) recordFailure(ctx context.Context, o Outcome) error {
	_, err := e.commit(ctx, e.newPass(o), string(call.MaskingFailed))
	return err
}

// commit stores the tokens and, unless one of them collides, the record.
func (e *Exit) commit(ctx context.Context, p *pass, outcome string) (recorded bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	err = e.Store.Write(ctx, func(tx *sql.Tx) error {
		collided, err := p.batch.Store(ctx, tx)
		if err != nil || collided {
			return err
		}
		recorded = true
		return e.Trail.Append(ctx, tx, audit.Event{
			User: p.Caller.User, Role: p.Caller.Role, Base: p.Base, Tool: p.Tool,
			Outcome: outcome, Detail: p.Detail, Findings: p.findings,
		})
	})
	if err != nil {
		return false, err
	}
	p.batch.Committed()
	return recorded, nil
}

func (o Outcome) code() string {
	if o.Refusal != nil {
		return string(o.Refusal.Code)
	}
	return audit.OK
}
