package mask

import (
	"iter"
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
	for {
		at += 1 + strings.IndexByte(c.doc[at+1:], '"')
		slashes := 0
		for c.doc[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at + 1
		}
	}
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
	for at++; at < len(c.doc) && strings.IndexByte("0123456789.eE+-", c.doc[at]) >= 0; {
		at++
	}
	return at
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
			nameEnd := c.stringEnd(at)
			value := c.next(nameEnd)
			if !yield(unquote(c.doc[at:nameEnd]), value) {
				return
			}
			at = c.next(c.end(value))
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

// scalar gives a string decoded, and any other scalar as written.
func (c *cursor) scalar(at int) string {
	raw := c.doc[at:c.end(at)]
	if raw[0] == '"' {
		return unquote(raw)
	}
	return raw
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
	return c.scalar(at), true
}

func unquote(literal string) string {
	if strings.IndexByte(literal, '\\') < 0 {
		return literal[1 : len(literal)-1]
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(literal)), literal) // the literal is valid
	return string(text)
}
