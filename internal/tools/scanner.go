package tools

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/call"
	"zavesa/internal/guard"
	"zavesa/internal/odata"
)

const (
	leastChunk   = 200
	fullChunk    = 1000
	maxKeptBytes = 64 << 20
)

// A scanner reads a plan's rows from 1C in chunks and keeps those that pass.
//
// Its limits count only rows that pass. A limit on the others would tell, by
// being hit or not, how many rows matched in hidden text; only the call's
// deadline bounds them.
type scanner struct {
	client *odata.Client
	plan   *guard.Plan
	want   page

	// rows holds the page if 1C sorts, and every row that passed if the gateway does.
	rows      []guard.Row
	passed    int
	keptBytes int
	// A row that several branches find counts once. Rows of a virtual table
	// have no key and may look alike, so each look is counted: how many rows
	// with it were taken, and how many this branch has found.
	taken, found map[[sha256.Size]byte]int
}

func (s *scanner) run(ctx context.Context) error {
	s.taken = map[[sha256.Size]byte]int{}
	for _, branch := range s.plan.Branches {
		s.found = map[[sha256.Size]byte]int{}
		if err := s.readBranch(ctx, branch); err != nil {
			return err
		}
	}
	return nil
}

// canStopEarly reports whether the rows after the page are of no use. A virtual
// table has no key to page by and costs 1C the same whatever is asked, so one
// that is screened is read whole.
func (s *scanner) canStopEarly() bool {
	return s.plan.Sorting == guard.SortedByBase && !s.want.count && (s.plan.Query.Function == nil || !s.plan.Screens())
}

func (s *scanner) stoppedEarly() bool { return s.canStopEarly() && s.passed > s.want.end() }

func (s *scanner) readBranch(ctx context.Context, branch guard.Branch) error {
	query := s.plan.Query
	query.Filter = branch.Filter
	switch {
	case query.Function != nil && s.canStopEarly():
		query.Top = s.want.end() + 1
	case query.Function != nil:
	case s.canStopEarly():
		query.Top = min(max(2*s.want.end(), leastChunk), fullChunk)
	default:
		query.Top = fullChunk
	}
	for {
		chunk, err := s.client.Rows(ctx, query)
		if err != nil {
			return err
		}
		for _, raw := range chunk {
			if err := s.take(ctx, branch, raw); err != nil || s.stoppedEarly() {
				return err
			}
		}
		if query.Function != nil || len(chunk) != query.Top {
			return nil
		}
		query.Skip, query.Top = query.Skip+len(chunk), fullChunk
	}
}

func (s *scanner) take(ctx context.Context, branch guard.Branch, raw jsontext.Value) error {
	row, passes, err := s.plan.Judge(ctx, branch, raw)
	if err != nil || !passes {
		return err
	}
	if len(s.plan.Branches) > 1 {
		look := sha256.Sum256(raw)
		if s.found[look]++; s.found[look] <= s.taken[look] {
			return nil
		}
		s.taken[look]++
	}
	s.passed++
	sorts := s.plan.Sorting != guard.SortedByBase
	if !sorts && (s.passed <= s.want.skip || s.passed > s.want.end()) {
		return nil
	}
	row.Raw = bytes.Clone(raw) // a slice of it would keep its whole chunk in memory
	s.rows, s.keptBytes = append(s.rows, row), s.keptBytes+len(raw)
	switch {
	case sorts && (s.passed > maxSorted || s.keptBytes > maxKeptBytes):
		return tooManyToSort()
	case s.keptBytes > maxKeptBytes:
		return call.Refuse(call.TooLarge, fmt.Sprintf("Ответ больше %d МиБ.", maxKeptBytes>>20), "Уменьшите top или перечислите поля в select.")
	}
	return nil
}
