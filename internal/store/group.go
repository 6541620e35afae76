package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"
)

// groupTimeout bounds one shared transaction; the largest reply has half a million values to store.
const groupTimeout = time.Minute

// A group gathers the changes that come while a transaction is being synced.
type group struct {
	mu      sync.Mutex
	waiting []*member
	running bool
}

type member struct {
	change func(context.Context, *sql.Tx) error
	done   chan error
}

// WriteTogether is [Store.Write] for many callers at once: their changes share
// one transaction and one sync. A change may be run again, alone, if another fails.
func (s *Store) WriteTogether(change func(context.Context, *sql.Tx) error) error {
	m := &member{change, make(chan error, 1)}
	s.group.mu.Lock()
	s.group.waiting = append(s.group.waiting, m)
	leads := !s.group.running
	s.group.running = true
	s.group.mu.Unlock()
	if leads {
		go func() {
			for members := s.group.take(); members != nil; members = s.group.take() {
				s.commit(members)
			}
		}()
	}
	return <-m.done
}

func (g *group) take() (members []*member) {
	g.mu.Lock()
	defer g.mu.Unlock()
	members, g.waiting = g.waiting, nil
	g.running = members != nil
	return members
}

func (s *Store) commit(members []*member) {
	ctx, cancel := context.WithTimeout(context.Background(), groupTimeout)
	defer cancel()
	var failure error
	err := s.Write(ctx, func(tx *sql.Tx) error {
		for i := 0; failure == nil && i < len(members); i++ {
			failure = members[i].run(ctx, tx)
		}
		return failure
	})
	// After a failed commit nothing is repeated: it may have taken effect.
	retry := failure != nil && len(members) > 1 && ctx.Err() == nil
	for _, m := range members {
		if retry {
			s.commit([]*member{m})
		} else {
			m.done <- err
		}
	}
}

func (m *member) run(ctx context.Context, tx *sql.Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a panic of type %T", cause)
		}
	}()
	return m.change(ctx, tx)
}
