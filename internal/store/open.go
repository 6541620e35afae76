package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"zavesa/internal/seal"
)

// The files in the data folder.
const (
	DatabaseFile = "zavesa.db"
	KeyFile      = "master.key"
)

const maxReaders = 8

// Options say which store to open.
type Options struct {
	// Dir is the data folder.
	Dir string
	// MasterKey, in base64, stands in for the key file.
	MasterKey string
	// Kind is what the store must be. If empty, any will do, and a new one is [Real].
	Kind Kind
	// MustExist refuses to make a new store.
	MustExist bool
}

// Open opens the store, making it and its key if there is none. If the key,
// the kind or the version is wrong, it changes nothing.
func Open(ctx context.Context, o Options) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(o.Dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew && o.MustExist {
		return nil, fmt.Errorf("there is no store in %s: name the gateway's folder with --data", o.Dir)
	}
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	keys, err := masterKey(o, isNew)
	if err != nil {
		return nil, err
	}
	s, err := connect(path, keys)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	if err := s.prepare(ctx, o.Kind); err != nil {
		s.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

func masterKey(o Options, storeIsNew bool) (*seal.Keys, error) {
	if o.MasterKey != "" {
		keys, err := seal.Parse(o.MasterKey)
		if err != nil {
			return nil, fmt.Errorf("ZAVESA_MASTER_KEY: %w", err)
		}
		return keys, nil
	}
	path := filepath.Join(o.Dir, KeyFile)
	keys, err := seal.ReadFile(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return keys, err
	case storeIsNew:
		return seal.CreateFile(path)
	default:
		return nil, fmt.Errorf("the store's master key is missing: put %s back, or set ZAVESA_MASTER_KEY", path)
	}
}

func connect(path string, keys *seal.Keys) (*Store, error) {
	// SQLite would make the file readable by all; its journals copy this mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	common := name.String() + "?_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)"

	writer, err := sql.Open("sqlite", common+"&_pragma=synchronous(FULL)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readers, err := sql.Open("sqlite", common+"&_pragma=query_only(1)")
	if err != nil {
		writer.Close()
		return nil, err
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	return &Store{Keys: keys, readers: readers, writer: writer}, nil
}
