package store

import (
	"context"
	"os"
	"path/filepath"
)

// Behind reports whether there is a store that [Open] would migrate. It changes nothing,
// and leaves it to Open to say what else is wrong.
func Behind(ctx context.Context, o Options) bool {
	connect, name := connectPostgres, o.URL
	if o.URL == "" {
		path, _ := filepath.Abs(filepath.Join(o.Dir, DatabaseFile))
		if _, err := os.Stat(path); err != nil {
			return false
		}
		connect, name = connectSQLite, path
	}
	s, err := connect(name)
	if err != nil {
		return false
	}
	defer s.writer.Close()
	defer s.readers.Close()
	version, _ := s.version(ctx)
	migrations, err := s.migrations()
	return err == nil && version > 0 && version < migrations[len(migrations)-1].Version
}
