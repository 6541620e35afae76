package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNewer means that a later release has changed the store.
var ErrNewer = errors.New("the store is newer than this program: upgrade zavesa, or restore a backup made by this version")

// prepare checks the store before it changes anything, then migrates it.
func (s *Store) prepare(ctx context.Context, kind Kind) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer, files)
	if err != nil {
		return err
	}
	version, err := s.version(ctx)
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	latest := sources[len(sources)-1].Version
	if version > latest {
		return fmt.Errorf("%w (its schema is %d, and this program knows %d)", ErrNewer, version, latest)
	}
	if version > 0 {
		if known, err := s.checkIdentity(ctx, kind); err != nil || known && version == latest {
			return err
		}
	}
	if err := s.migrate(ctx, provider); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return s.claim(ctx, kind)
}

// version reads the schema's version itself, since goose would create its table to answer.
func (s *Store) version(ctx context.Context) (int64, error) {
	var tables, version int64
	err := s.readers.QueryRowContext(ctx,
		`SELECT count(*) FROM sqlite_master WHERE name = $1`, goose.DefaultTablename).Scan(&tables)
	if err != nil || tables == 0 {
		return 0, err
	}
	err = s.readers.QueryRowContext(ctx,
		`SELECT coalesce(max(version_id), 0) FROM `+goose.DefaultTablename).Scan(&version)
	return version, err
}

// migrate tries again because goose takes no lock on SQLite: of two processes
// that start together, one fails on the step that the other has just done.
func (s *Store) migrate(ctx context.Context, provider *goose.Provider) (err error) {
	const tries, pause = 10, 50 * time.Millisecond
	for range tries {
		if _, err = s.writer.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err == nil {
			if _, err = provider.Up(ctx); err == nil {
				return nil
			}
		}
		time.Sleep(pause)
	}
	return err
}
