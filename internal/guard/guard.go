// Package guard decides what a request may ask of 1C, and where a token is restored.
//
// Masking a reply is not enough: a filter, an order or a count can spell a
// hidden value out bit by bit. So a masked field may only equal a token or a
// whole value, and any other text is searched and sorted as the caller would
// see it, that is, masked. The time that a call takes is not hidden.
package guard

import (
	"fmt"

	"zavesa/internal/call"
	"zavesa/internal/fields"
	"zavesa/internal/mask"
	"zavesa/internal/odata"
	"zavesa/internal/store"
	"zavesa/internal/vault"
)

// A Guard is safe for concurrent use.
type Guard struct {
	Store *store.Store
	Vault *vault.Vault
}

// A Check guards one call to one base.
type Check struct {
	guard  *Guard
	caller call.Caller
	base   string
	schema *odata.Schema
	masker *mask.Masker

	restored map[string]mask.Hit
	// guessed are the clear values met so far, and spent those paid for.
	guessed, spent []string
}

// Begin starts the check of a call whose reply the masker will mask.
func (g *Guard) Begin(caller call.Caller, base string, schema *odata.Schema, masker *mask.Masker) *Check {
	return &Check{guard: g, caller: caller, base: base, schema: schema, masker: masker}
}

// Restored gives the values behind the call's tokens. None may come back in its reply.
func (c *Check) Restored() map[string]mask.Hit { return c.restored }

// Guesses gives the clear values that the call was allowed to compare with masked fields.
func (c *Check) Guesses() []string { return c.spent }

// Verdict says how the field is masked for this caller.
func (c *Check) Verdict(row *odata.Row, field *odata.Field) fields.Verdict {
	return Verdict(c.masker, row, field)
}

// Verdict says how a masker treats the field.
func Verdict(masker *mask.Masker, row *odata.Row, field *odata.Field) fields.Verdict {
	kind := fields.Text
	switch field.Type {
	case odata.Number, odata.Int64:
		kind = fields.Number
	case odata.DateTime:
		kind = fields.Date
	case odata.Boolean:
		kind = fields.Flag
	case odata.GUID:
		kind = fields.Key
	case odata.Binary:
		return fields.Verdict{Treatment: fields.Withhold}
	case odata.Section:
		return fields.Verdict{}
	case odata.String:
	}
	return masker.Verdict(row.Entity, field.Name, kind)
}

// SeesAll reports whether nothing is masked, so that there is nothing to spell out.
func (c *Check) SeesAll() bool { return c.caller.Strictness == call.Off }

func notAllowed(remedy, cause string, args ...any) *call.Refusal {
	return call.Refuse(call.FilterNotAllowed, fmt.Sprintf(cause, args...), remedy)
}

func invalid(remedy, cause string, args ...any) *call.Refusal {
	return call.Refuse(call.InvalidArgument, fmt.Sprintf(cause, args...), remedy)
}
