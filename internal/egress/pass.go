package egress

import (
	"context"
	"fmt"
	"strings"
	"time"

	"zavesa/internal/audit"
	"zavesa/internal/mask"
	"zavesa/internal/token"
	"zavesa/internal/vault"
)

// guessRule marks, in the audit, a clear value that was compared with a masked field.
const guessRule = "guess"

// A pass masks one outcome once, and gathers what its record needs.
type pass struct {
	Outcome
	batch    *vault.Batch
	findings []audit.Finding
}

func (e *Exit) newPass(o Outcome) *pass {
	source := vault.FromUser(o.Caller.UserID)
	if o.Base != "" {
		source = vault.FromBase(o.Base)
	}
	p := &pass{Outcome: o, batch: e.Vault.NewBatch(source)}
	for _, guess := range o.Guesses {
		p.hide(mask.Hit{Rule: guessRule, Value: guess})
	}
	return p
}

// run masks in a goroutine of its own, so that even a masker that never
// returns costs only this call. After an error the pass must not be used.
func (p *pass) run(ctx context.Context, m Masker, timeout time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	type masked struct {
		text []byte
		err  error
	}
	done := make(chan masked, 1)
	go func() {
		defer func() {
			// A panic's value can hold the very text that was being masked.
			if cause := recover(); cause != nil {
				done <- masked{err: fmt.Errorf("%w: a panic of type %T", errMasking, cause)}
			}
		}()
		text, err := p.mask(ctx, m)
		if err != nil {
			err = fmt.Errorf("%w: an error of type %T", errMasking, err)
		}
		done <- masked{text, err}
	}()
	select {
	case result := <-done:
		return result.text, result.err
	case <-ctx.Done():
		return nil, fmt.Errorf("%w: no result within %s", errMasking, timeout)
	}
}

func (p *pass) mask(ctx context.Context, m Masker) ([]byte, error) {
	if p.Refusal == nil {
		return p.maskAnswer(ctx, m)
	}
	// Whatever is personal in the gateway's own words can only be the caller's text.
	text, err := m.Text(ctx, strings.TrimSpace(p.Refusal.Cause+" "+p.Refusal.Remedy), p.hide)
	if err != nil {
		return nil, err
	}
	quote, err := p.maskQuote(ctx, m)
	return []byte(string(p.Refusal.Code) + ": " + text + quote), err
}

func (p *pass) maskAnswer(ctx context.Context, m Masker) ([]byte, error) {
	body, err := m.JSON(ctx, p.Body, p.Source, p.tokenize)
	parts := make([][]byte, len(p.Parts))
	for i := 0; err == nil && i < len(parts); i++ {
		source := p.Parts[i].Source
		source.Restored = p.Source.Restored
		parts[i], err = m.JSON(ctx, p.Parts[i].Body, source, p.tokenize)
	}
	if err != nil || p.Assemble == nil {
		return body, err
	}
	return p.Assemble(body, parts)
}

func (p *pass) maskQuote(ctx context.Context, m Masker) (string, error) {
	if p.Refusal.Quote == "" {
		return "", nil
	}
	// 1C echoes a request, perhaps cut or re-encoded, so no replacing is sure to
	// catch a restored value; and replacing would show which of the caller's own
	// literals equals it.
	if len(p.Source.Restored) > 0 {
		return "\nСообщение 1С скрыто: оно может повторять значение, стоящее за токеном.", nil
	}
	own := newOwnText(p.Arguments)
	quote, err := m.Text(ctx, p.Refusal.Quote, func(hit mask.Hit) string {
		if own.echoedIn(hit.Value) {
			return p.hide(hit)
		}
		return p.tokenize(hit)
	})
	return "\nСообщение 1С: " + quote, err
}

func (p *pass) tokenize(hit mask.Hit) string {
	text, first := p.batch.Token(hit.Type, hit.Value)
	if first {
		p.findings = append(p.findings, audit.Finding{Rule: hit.Rule, Token: text})
	}
	return text
}

func (p *pass) hide(hit mask.Hit) string {
	if text, first := p.batch.Hide(hit.Value); first {
		p.findings = append(p.findings, audit.Finding{Rule: hit.Rule, Token: text})
	}
	return token.Hidden
}
