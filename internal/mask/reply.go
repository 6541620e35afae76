package mask

import (
	"context"
	"errors"
)

// Reply masks what another program answered. It is [Masker.Document], except
// that broken JSON is read as text: a server may cut its own reply short.
func (m *Masker) Reply(ctx context.Context, doc []byte, src Source, replace Replacer) ([]byte, error) {
	masked, err := m.Document(ctx, doc, src, replace)
	if errors.Is(err, ErrMalformed) {
		return m.text(ctx, string(doc), src, replace)
	}
	return masked, err
}
