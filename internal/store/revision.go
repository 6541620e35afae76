package store

import (
	"context"
	"database/sql"
	"slices"
	"sync/atomic"
)

type revisionKey struct{}

// ForCall makes one call see the settings as they were at its first look, for the price of one query.
func ForCall(ctx context.Context) context.Context {
	return context.WithValue(ctx, revisionKey{}, new(atomic.Pointer[int64]))
}

// Revision grows with each change of the masking rules, the bases or the upstreams.
func (s *Store) Revision(ctx context.Context) (revision int64, err error) {
	known, inCall := ctx.Value(revisionKey{}).(*atomic.Pointer[int64])
	if inCall && known.Load() != nil {
		return *known.Load(), nil
	}
	if err = s.reads.QueryRowContext(ctx, `SELECT revision FROM settings_revision`).Scan(&revision); err == nil && inCall {
		known.Store(&revision)
	}
	return revision, err
}

// Revise runs a statement that changes what [Store.Revision] covers.
func Revise(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.ExecContext(ctx, `UPDATE settings_revision SET revision = revision + 1`)
	if err == nil {
		_, err = tx.ExecContext(ctx, statement, args...)
	}
	return err
}

// A Memo spares calls the reading of a list that has not changed. The zero value is ready.
type Memo[T any] struct{ last atomic.Pointer[memo[T]] }

type memo[T any] struct {
	revision int64
	items    []T
}

// Get gives the list. Outside a call, and inside a transaction, it is always read.
func (m *Memo[T]) Get(ctx context.Context, s *Store, q Querier, read func() ([]T, error)) ([]T, error) {
	if q != s.Reader() || ctx.Value(revisionKey{}) == nil {
		return read()
	}
	// The revision is read first, so what is kept under it is never older.
	revision, err := s.Revision(ctx)
	if err != nil {
		return nil, err
	}
	if last := m.last.Load(); last != nil && last.revision == revision {
		return slices.Clone(last.items), nil
	}
	items, err := read()
	if err == nil {
		m.last.Store(&memo[T]{revision, slices.Clone(items)})
	}
	return items, err
}
