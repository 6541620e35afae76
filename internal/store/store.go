// Package store opens the gateway's database and keeps its schema current.
//
// Other packages keep their own queries, in SQL that PostgreSQL also accepts:
// $1 placeholders, times as Unix milliseconds, no SQLite-only syntax.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"zavesa/internal/seal"
)

// A Querier reads, inside a transaction or outside one.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// A Store is an open database with the master key that belongs to it.
type Store struct {
	Keys *seal.Keys

	readers *sql.DB
	// writer has one connection: SQLite allows one writer, and waiting in
	// line is cheaper than its retries.
	writer *sql.DB
}

// Reader reads what has been committed.
func (s *Store) Reader() Querier { return s.readers }

// Write runs change in a transaction. When it returns nil, the change is on disk.
func (s *Store) Write(ctx context.Context, change func(*sql.Tx) error) error {
	return transact(ctx, s.writer, nil, change)
}

// Snapshot runs read on one unchanging state of the store.
func (s *Store) Snapshot(ctx context.Context, read func(*sql.Tx) error) error {
	return transact(ctx, s.readers, &sql.TxOptions{ReadOnly: true}, read)
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }

func transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // it matters only when work has already failed
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Each runs a query and calls scan on each row, until scan fails or returns [ErrStop].
func Each(ctx context.Context, q Querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); errors.Is(err, ErrStop) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

// ErrStop ends [Each] early, without an error.
var ErrStop = errors.New("stop reading rows")
