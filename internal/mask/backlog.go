package mask

import (
	"context"
	"sync"
)

// Disposable is [Masker.Document] with the tokens of [Minting]. Hashing is a
// third of the work on rows of people, so it goes on beside the walk.
func (m *Masker) Disposable(ctx context.Context, doc []byte, src Source, key []byte) ([]byte, error) {
	b := &backlog{queue: make(chan []pending, batchesWaiting)}
	b.worker.Go(func() {
		replace := Minting(key)
		for batch := range b.queue {
			for i := range batch {
				batch[i].text = replace(batch[i].hit)
			}
		}
	})
	b.stop = sync.OnceFunc(func() {
		close(b.queue)
		b.worker.Wait()
	})
	defer b.stop()
	src.backlog = b
	return m.Document(ctx, doc, src, Minting(key))
}

const (
	batchSize      = 256
	batchesWaiting = 64
)

// A backlog has the hits whose tokens are not needed before the end of the walk.
type backlog struct {
	filling []pending
	sent    [][]pending
	queue   chan []pending
	worker  sync.WaitGroup
	stop    func()
}

type pending struct {
	edit int
	hit  Hit
	text string
}

func (b *backlog) add(edit int, hit Hit) {
	if b.filling == nil {
		b.filling = make([]pending, 0, batchSize)
	}
	if b.filling = append(b.filling, pending{edit: edit, hit: hit}); len(b.filling) == batchSize {
		b.send()
	}
}

func (b *backlog) send() {
	b.queue <- b.filling
	b.sent, b.filling = append(b.sent, b.filling), nil
}

// fill waits for the tokens and puts them into their edits. A token needs no escaping in JSON.
func (b *backlog) fill(edits []edit) {
	b.send()
	b.stop()
	for _, batch := range b.sent {
		for _, p := range batch {
			edits[p.edit].text = p.text
		}
	}
}
