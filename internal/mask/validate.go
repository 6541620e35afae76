package mask

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A syntax is what counts as valid.
type syntax uint8

const (
	oneValue syntax = iota
	manyValues
	// embeddedValue is JSON inside a string, where a repeated key harms nobody.
	embeddedValue
)

// A flaw says why a document is not valid, without quoting it.
type flaw struct {
	err    error
	cause  string
	offset int
	// afterField is set if a member of an object was read before the flaw.
	afterField bool
	// afterValue is set if the flaw is other text that follows whole values.
	afterValue bool
}

func newDecoder(doc []byte, s syntax) *jsontext.Decoder {
	// A bytes.Buffer is read in place.
	return jsontext.NewDecoder(bytes.NewBuffer(doc), jsontext.AllowDuplicateNames(s == embeddedValue))
}

// validate takes the document in both forms, since every caller has both.
func validate(doc []byte, text string, s syntax) *flaw {
	decoder := newDecoder(doc, s)
	for values := 0; ; values++ {
		_, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) && values > 0 {
			if isTooDeep(text) {
				return diagnose(doc, s)
			}
			return nil
		}
		if err != nil || values > 0 && s != manyValues {
			return diagnose(doc, s)
		}
	}
}

// isTooDeep measures valid JSON. The decoder's own limit is fixed, and far higher.
func isTooDeep(doc string) bool {
	c, depth := cursor{doc: doc}, 0
	for at := 0; at < len(doc) && depth <= MaxDepth; at++ {
		switch doc[at] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			at = c.stringEnd(at) - 1
		}
	}
	return depth > MaxDepth
}

// diagnose reads an invalid document again, token by token, to learn how far it gets.
func diagnose(doc []byte, s syntax) *flaw {
	f := &flaw{err: ErrMalformed}
	decoder := newDecoder(doc, s)
	for {
		_, err := decoder.ReadToken()
		f.offset = int(decoder.InputOffset())
		if err != nil {
			if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				f.offset = min(int(syntactic.ByteOffset), len(doc))
			}
			f.cause = causeOf(err, doc)
			f.afterValue = f.afterField && decoder.StackDepth() == 0 && !bytes.ContainsAny(doc[f.offset:min(f.offset+1, len(doc))], ",]}")
			return f
		}
		depth := decoder.StackDepth()
		if kind, length := decoder.StackIndex(depth); kind == '{' && length > 1 {
			f.afterField = true
		}
		if depth > MaxDepth {
			f.err = ErrTooDeep
			return f
		}
		if depth == 0 && s != manyValues {
			f.afterValue = true
			return f
		}
	}
}

func causeOf(err error, doc []byte) string {
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return ": a key is repeated in one object"
	case !utf8.Valid(doc):
		return ": " + ErrNotUTF8.Error()
	case errors.Is(err, io.ErrUnexpectedEOF):
		return ": it ends too soon"
	default:
		return ": a comma, quote, bracket or escape is missing or out of place"
	}
}
