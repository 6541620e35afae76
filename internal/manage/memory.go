package manage

import (
	"context"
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

// Close ends the work in the background, and waits for it.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.working.Wait()
}
