package manage

import (
	"context"
	"fmt"
	"sync"
)

// memory is what one process of the gateway knows and does beside the store.
type memory struct {
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	mu sync.Mutex
	// demoLinks holds users' ids by the digest of a token.
	demoLinks map[[32]byte]string
	leakJobs  map[string]*LeakJob
	checks    map[checkKey]*healthCheck

	lastSelfTest selfTestMemo
}

func newMemory() *memory {
	m := &memory{demoLinks: map[[32]byte]string{}, leakJobs: map[string]*LeakJob{}, checks: map[checkKey]*healthCheck{}}
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// inBackground needs the memory locked.
func (m *memory) inBackground(work func(context.Context)) {
	if m.life.Err() == nil {
		m.working.Go(func() { work(m.life) })
	}
}

// safely keeps a panic in the background from ending the gateway, and its value, which may hold data, from any log.
func safely(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a panic of type %T", cause)
		}
	}()
	return work()
}

// Close ends the work in the background, and waits for it.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.working.Wait()
}
