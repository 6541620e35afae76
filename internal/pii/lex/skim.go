package lex

import (
	"math/bits"
	"unicode/utf8"
)

// Skim reads as [Next] does, and gives a word's flags as [Lexicon.ByStart]
// does, but passes over commas, full stops and Russian words that have no
// flags. It gives an Edge if nothing else starts before the limit.
func (l *Lexicon[F]) Skim(text string, at, limit int) (Item, F) {
	for at < limit {
		if b := text[at]; b == ' ' || b == ',' || b == '.' {
			at++
			continue
		}
		if isRussian(text, at) {
			end := russianEnd(text, at+2)
			if end == len(text) || text[end] < 'A' {
				if flags := l.byRussianStart(text[at:end]); flags != 0 {
					return Item{Start: at, End: end, Kind: Word}, flags
				}
				at = end
				continue
			}
		}
		switch it := Next(text, at); {
		case it.Start >= limit:
			at = limit
		case it.Kind == Word:
			return it, l.ByStart(it.In(text))
		default:
			return it, 0
		}
	}
	return Item{Start: limit, End: limit}, 0
}

// byRussianStart is ByStart for a word of two-byte Cyrillic letters only.
func (l *Lexicon[F]) byRussianStart(word string) (flags F) {
	nodes := l.starts
	at := &nodes[0]
	for i := 1; i < len(word); i += 2 {
		next := at.next[codeOf[0x400|int(word[i-1]&1)<<6|int(word[i]&0x3F)]%codes]
		if next == 0 {
			return flags
		}
		at = &nodes[next]
		flags |= at.part
	}
	return flags | at.whole
}

// russianEnd passes over Cyrillic letters, four at a time.
func russianEnd(text string, at int) int {
	const mask, letters = 0xC0FEC0FEC0FEC0FE, 0x80D080D080D080D0
	for ; at+8 <= len(text); at += 8 {
		s := text[at : at+8]
		eight := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		if other := eight&mask ^ letters; other != 0 {
			return at + bits.TrailingZeros64(other)/16*2
		}
	}
	for isRussian(text, at) {
		at += 2
	}
	return at
}

// runStart passes backwards over Cyrillic letters or over digits, the bulk of any item.
func runStart(text string, at int, kind Kind) int {
	for kind == Word && at >= 2 && isRussian(text, at-2) {
		at -= 2
	}
	for at > 0 && text[at-1] < utf8.RuneSelf && asciiKinds[text[at-1]] == kind {
		at--
	}
	return at
}

var asciiKinds = func() (kinds [utf8.RuneSelf]Kind) {
	for r := range kinds {
		kinds[r] = kindOf(rune(r))
	}
	return kinds
}()
