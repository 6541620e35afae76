package pii

import (
	"unicode/utf8"

	"zavesa/internal/pii/lex"
)

// A rule says what a find is called and from which strictness it is masked.
type rule struct {
	id         string
	typ        Type
	strictOnly bool
}

// A hit is a rule's find, in offsets of the pass's text. The zero hit is no find.
type hit struct {
	start, end int
	*rule
}

func (h hit) found() bool { return h.rule != nil }

// A pass walks once over a text and offers each item to the rules that can
// start from it. A rule looks a bounded number of items to either side, which
// keeps the pass linear.
type pass struct {
	Scanner
	text string
	base int // the offset of text in what the caller gave
	// These keep a rule from starting again inside its last find.
	numberEnd, addressEnd, secretEnd int
}

// run appends the finds of the items that start between the two offsets.
func (p *pass) run(dst []Span, from, to int) []Span {
	dst = p.persons(dst, from, to)
	for at := from; ; {
		it := lex.Next(p.text, at)
		if it.Start >= to {
			return dst
		}
		at = it.End
		if p.text[it.Start] < utf8.RuneSelf && hasShape(p.text[it.Start:], guidShape) {
			at = it.Start + len(guidShape)
			continue
		}
		var h hit
		switch {
		case it.Kind == lex.Word:
			h = p.atAnchor(it)
		case it.Kind == lex.Digits:
			h = p.atDigits(it)
		case it.Is('@'):
			if h = p.urlPassword(it); !h.found() {
				h = p.email(it)
			}
		case it.Is(':'):
			h = p.ipv6(it)
		}
		if h.found() && (p.strict || !h.strictOnly) {
			dst = append(dst, Span{Start: p.base + h.start, End: p.base + h.end, Type: h.typ, Rule: h.id})
		}
	}
}

// In these shapes 0 stands for a hexadecimal digit.
const (
	guidShape      = "00000000-0000-0000-0000-000000000000"
	timestampShape = "0000-00-00T00:00:00"
)

func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || !isHex(text[i:i+1])) {
			return false
		}
	}
	return true
}

func (p *pass) atDigits(digits lex.Item) (h hit) {
	if digits.Len() <= 4 && digits.Start >= p.numberEnd {
		if h = p.ipv4(digits); !h.found() {
			h = p.birthDate(digits)
		}
		if !h.found() {
			h = p.plate(digits)
		}
	}
	if !h.found() {
		return p.number(digits)
	}
	p.numberEnd = h.end
	return h
}

func (p *pass) next(it lex.Item) lex.Item { return lex.Next(p.text, it.End) }
func (p *pass) prev(it lex.Item) lex.Item { return lex.Prev(p.text, it.Start) }

// pastDot gives the item after a word and the dot that may shorten it.
func (p *pass) pastDot(word lex.Item) lex.Item {
	it := p.next(word)
	if it.Is('.') {
		return p.next(it)
	}
	return it
}
