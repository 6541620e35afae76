package app

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"zavesa/internal/audit"
	"zavesa/internal/config"
	"zavesa/internal/draft"
	"zavesa/internal/manage"
	"zavesa/internal/seal"
	"zavesa/internal/store"
)

// expire removes what has outlived its retention, now and then hourly. Nodes may do it at once.
func (g *Gateway) expire(ctx context.Context) {
	daysAgo := func(days uint) time.Time { return time.Now().AddDate(0, 0, -int(min(days, 36_500))) }
	for ticks := time.Tick(time.Hour); ctx.Err() == nil; {
		var trailErr, draftsErr, vaultErr error
		if days := g.settings.AuditDays; days > 0 {
			_, trailErr = g.Trail.Expire(ctx, daysAgo(days))
			draftsErr = g.box.Drafts.Expire(ctx, daysAgo(days))
		}
		if days := g.settings.TokenDays; days > 0 {
			_, vaultErr = g.box.Guard.Vault.Expire(ctx, daysAgo(days))
		}
		if err := errors.Join(trailErr, draftsErr, vaultErr); err != nil && ctx.Err() == nil {
			g.log.Error("old records could not be removed", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// Backup writes one state of the store to a new file, which is a SQLite store without its key.
func (g *Gateway) Backup(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return fmt.Errorf("%s exists already: name a new file", path)
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".zavesa-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	backup, err := store.Open(ctx, store.Options{Dir: scratch, Keys: g.store.Keys})
	if err != nil {
		return err
	}
	if err := errors.Join(g.store.CopyTo(ctx, backup, nil), backup.Close()); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(scratch, store.DatabaseFile), path); err != nil {
		return err
	}
	return g.Trail.Record(ctx, audit.Event{User: manage.Operator().User, Tool: "store.backup", Outcome: audit.OK})
}

// Restore fills the empty store that the settings name from a backup, which it leaves as it is.
func Restore(ctx context.Context, settings config.Settings, path string) error {
	target, err := storeOptions(Options{Settings: settings})
	if err != nil {
		return err
	}
	if target.MasterKey != "" {
		target.Keys, err = seal.Parse(target.MasterKey)
	} else {
		target.Keys, err = seal.ReadFile(filepath.Join(target.Dir, store.KeyFile))
	}
	if err != nil {
		return fmt.Errorf("a backup opens only with the master key of its store: set ZAVESA_MASTER_KEY, or put %s into %s (%w)", store.KeyFile, target.Dir, err)
	}
	// An older backup is migrated, so a copy of it is opened.
	scratch, err := copyAside(path)
	defer os.RemoveAll(scratch)
	if err != nil {
		return err
	}
	backup, err := store.Open(ctx, store.Options{Dir: scratch, Keys: target.Keys, MustExist: true})
	if err != nil {
		return fmt.Errorf("read the backup: %w", errors.Unwrap(err))
	}
	defer backup.Close()
	if _, err := audit.New(backup).Verify(ctx); err != nil {
		return fmt.Errorf("the backup is damaged: %w", err)
	}
	restored, err := store.Open(ctx, target)
	if err != nil {
		return err
	}
	defer restored.Close()
	trail := audit.New(restored)
	return backup.CopyTo(ctx, restored, func(tx *sql.Tx) error {
		return errors.Join(draft.Distrust(ctx, tx), trail.Append(ctx, tx, audit.Event{User: manage.Operator().User, Tool: "store.restore", Outcome: audit.OK}))
	})
}

func copyAside(path string) (folder string, err error) {
	from, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer from.Close()
	if folder, err = os.MkdirTemp("", "zavesa-restore-"); err != nil {
		return "", err
	}
	to, err := os.Create(filepath.Join(folder, store.DatabaseFile))
	if err != nil {
		return folder, err
	}
	_, err = io.Copy(to, from)
	return folder, errors.Join(err, to.Close())
}

// Move moves the store to an empty PostgreSQL database.
func (g *Gateway) Move(ctx context.Context, url string) error {
	target, err := store.Open(ctx, store.Options{URL: url, Keys: g.store.Keys})
	if err != nil {
		return err
	}
	defer target.Close()
	if err := g.store.MoveTo(ctx, target); err != nil {
		return err
	}
	_, err = audit.New(target).Verify(ctx)
	return err
}
