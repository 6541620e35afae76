package mask

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A cursor finds its way in JSON that is known to be valid. Unlike a decoder, it can look ahead.
type cursor struct {
	doc string
	// ends remembers where long containers end, so that looking ahead at every
	// level of a deep document does not read it once a level.
	ends map[int]int
}

const longContainer = 512

func (c *cursor) space(at int) int {
	for at < len(c.doc) && c.doc[at] <= ' ' {
		at++
	}
	return at
}

// next goes from the end of a name or a value to the next one, or to the closing bracket.
func (c *cursor) next(at int) int {
	if at = c.space(at); c.doc[at] == ',' || c.doc[at] == ':' {
		return c.space(at + 1)
	}
	return at
}

func (c *cursor) stringEnd(at int) int {
	end, _ := c.scanString(at)
	return end
}

// scanString finds a quote or a backslash in eight bytes at a time: most strings are too short for IndexByte to pay.
func (c *cursor) scanString(at int) (end int, escaped bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	doc := c.doc
	for at++; ; at++ {
		for ; at+8 <= len(doc); at += 8 {
			s := doc[at : at+8]
			word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
				uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
			quotes, slashes := word^ones*'"', word^ones*'\\'
			if found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes) & highs; found != 0 {
				at += bits.TrailingZeros64(found) / 8
				break
			}
		}
		switch doc[at] {
		case '"':
			return at + 1, escaped
		case '\\':
			at, escaped = at+1, true
		}
	}
}

// text gives the string that starts at start, decoded, and its end.
func (c *cursor) text(start int) (text string, end int) {
	end, escaped := c.scanString(start)
	if !escaped {
		return c.doc[start+1 : end-1], end
	}
	decoded, _ := jsontext.AppendUnquote(make([]byte, 0, end-start), c.doc[start:end]) // the literal is valid
	return string(decoded), end
}

// end gives the end of the value that starts at start.
func (c *cursor) end(start int) int {
	at := start
	switch c.doc[at] {
	case '"':
		return c.stringEnd(at)
	case '{', '[':
		return c.containerEnd(at)
	case 't', 'n':
		return at + len("true")
	case 'f':
		return at + len("false")
	}
	for at++; at < len(c.doc) && isInNumber(c.doc[at]); {
		at++
	}
	return at
}

func isInNumber(b byte) bool {
	return '0' <= b && b <= '9' || b == '.' || b|0x20 == 'e' || b == '+' || b == '-'
}

func (c *cursor) containerEnd(start int) int {
	if end, ok := c.ends[start]; ok {
		return end
	}
	at := c.space(start + 1)
	for c.doc[at] != '}' && c.doc[at] != ']' {
		at = c.next(c.end(at))
	}
	if at-start > longContainer {
		if c.ends == nil {
			c.ends = map[int]int{}
		}
		c.ends[start] = at + 1
	}
	return at + 1
}

// members yields the name and the value's offset of each member of the object at start.
func (c *cursor) members(start int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := c.space(start + 1); c.doc[at] != '}'; {
			name, nameEnd := c.text(at)
			value := c.next(nameEnd)
			if !yield(name, value) {
				return
			}
			at = c.next(c.end(value))
		}
	}
}

// scalars yields the members of the object at start that are neither null nor containers.
func (c *cursor) scalars(start int, yield func(name, value string) bool) {
	for at := c.space(start + 1); c.doc[at] != '}'; at = c.next(at) {
		name, nameEnd := c.text(at)
		value, ok := "", true
		if at = c.next(nameEnd); c.doc[at] == '"' {
			value, at = c.text(at)
		} else {
			value, ok = c.plain(at)
			at = c.end(at)
		}
		if ok && !yield(name, value) {
			return
		}
	}
}

// elements yields the index and the offset of each element of the array at start.
func (c *cursor) elements(start int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, at := 0, c.space(start+1); c.doc[at] != ']' && yield(i, at); i++ {
			at = c.next(c.end(at))
		}
	}
}

func (c *cursor) isContainer(at int) bool { return c.doc[at] == '{' || c.doc[at] == '[' }

// scalar gives a string decoded, and any other scalar as written, and its end.
func (c *cursor) scalar(at int) (value string, end int) {
	if c.doc[at] == '"' {
		return c.text(at)
	}
	end = c.end(at)
	return c.doc[at:end], end
}

// plain gives the scalar at the offset, also from 1C's {"#type":…,"#value":…}. Null is none.
func (c *cursor) plain(at int) (string, bool) {
	if c.doc[at] == '{' && strings.HasPrefix(c.doc[c.space(at+1):], `"#`) {
		for name, value := range c.members(at) {
			if name == "#value" {
				at = value
			}
		}
	}
	if c.isContainer(at) || c.doc[at] == 'n' {
		return "", false
	}
	value, _ := c.scalar(at)
	return value, true
}
