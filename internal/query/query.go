// Package query guards the 1C query language: it follows each column of a query to
// its source, refuses what would spell a hidden value out, and masks the reply by source.
package query

import (
	"context"
	"errors"

	"zavesa/internal/mask"
	"zavesa/internal/odata"
	"zavesa/internal/token"
)

// Env is what a query is judged by.
type Env struct {
	Schema    *odata.Schema
	Masker    *mask.Masker
	Off       bool
	Payroll   bool
	Spellings func(token.Token) ([]string, error)
	Guess     func(value string)
}

// ErrUnmatched says that a reply's columns are not those of its query.
var ErrUnmatched = errors.New("the reply's columns do not match the query's")

// Checked knows the source of each column of a call's queries.
type Checked struct{}

// LooksLikeQuery reports whether text starts, after comments, with ВЫБРАТЬ or SELECT.
func LooksLikeQuery(text string) bool { return false }

// Guard checks the arguments of one tool call.
func Guard(arguments []byte, named []string, env Env) (send []byte, c *Checked, err error) {
	return nil, nil, errors.ErrUnsupported
}

// Mask masks one text block or the structured content of a reply.
func (c *Checked) Mask(ctx context.Context, m *mask.Masker, doc []byte, src mask.Source, replace, hide mask.Replacer) ([]byte, error) {
	return nil, ErrUnmatched
}
