package upstream

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// takeString unquotes a JSON string that a strict walk has passed; any other value gives "".
// It works in place, which spares a large text a second check and two copies, so the span must not be used again.
func takeString(span []byte) string {
	if len(span) < 2 || span[0] != '"' {
		return ""
	}
	rest := span[1 : len(span)-1]
	text := rest[:0]
	for len(rest) > 0 {
		if rest[0] != '\\' {
			plain := bytes.IndexByte(rest, '\\')
			if plain < 0 {
				plain = len(rest)
			}
			text, rest = append(text, rest[:plain]...), rest[plain:]
			continue
		}
		if rest[1] != 'u' {
			text, rest = append(text, unescaped[rest[1]]), rest[2:]
			continue
		}
		r := hexRune(rest[2:6])
		rest = rest[6:]
		if utf16.IsSurrogate(r) {
			r, rest = utf16.DecodeRune(r, hexRune(rest[2:6])), rest[6:]
		}
		text = utf8.AppendRune(text, r)
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func hexRune(digits []byte) (r rune) {
	for _, d := range digits {
		r = r<<4 | rune(d&0xF+9*(d>>6)) // letters of either case have bit 6, and start at 1
	}
	return r
}
