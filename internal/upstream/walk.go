package upstream

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// A walk reads JSON in place.
type walk struct {
	*jsontext.Decoder
	data []byte
}

func newWalk(data []byte, options ...jsontext.Options) walk {
	return walk{jsontext.NewDecoder(bytes.NewBuffer(data), options...), data}
}

// value gives the span of the next value, or nil for null.
func (w walk) value() (jsontext.Value, error) {
	v, err := w.ReadValue()
	if err != nil || v.Kind() == 'n' {
		return nil, err
	}
	end := int(w.InputOffset())
	return w.data[end-len(v) : end : end], nil
}

// object calls member, which must read one value, for each name. It skips a value that is not an object.
func (w walk) object(member func(name string) error) error {
	return w.each('{', '}', func() error {
		name, err := w.ReadToken()
		if err != nil {
			return err
		}
		return member(name.String())
	})
}

func (w walk) each(open, shut jsontext.Kind, item func() error) error {
	if w.PeekKind() != open {
		return w.SkipValue()
	}
	_, err := w.ReadToken()
	for err == nil && w.PeekKind() != shut {
		err = item()
	}
	if err == nil {
		_, err = w.ReadToken()
	}
	return err
}
