package mask

import (
	"regexp"
	"strings"
)

const (
	// shortestBlob is longer than any hash or signature that people read.
	shortestBlob = 128
	// shortestLine is the least width at which base64 is wrapped.
	shortestLine = 60
)

var dataURI = regexp.MustCompile(`^data:(?:[\w.+-]+/[\w.+-]+(?:;[\w=.+-]+)*|(?:;[\w=.+-]+)+),[^\s"'<>)]+`)

// nextBlob finds the first data: URI or long run of base64 at or after from.
// If there is none, it gives an empty range at the end of the text.
func nextBlob(text string, from int) (start, end int, found bool) {
	if len(text)-from < shortestBlob && !strings.Contains(text[from:], "data:") {
		return len(text), len(text), false
	}
	for at := from; at < len(text); at++ {
		if !isBase64(text[at]) {
			continue
		}
		end := base64End(text, at)
		if strings.HasSuffix(text[at:end], "data") && strings.HasPrefix(text[end:], ":") {
			start := end - len("data")
			if uri := dataURI.FindString(text[start:]); uri != "" {
				payload := start + strings.IndexByte(uri, ',') + 1
				return start, max(start+len(uri), base64End(text, payload)), true
			}
		}
		// Digits alone are a number, and with a to f a hash.
		if end-at >= shortestBlob && strings.Trim(text[at:end], "0123456789abcdef\r\n+/=") != "" {
			return at, end, true
		}
		at = end
	}
	return len(text), len(text), false
}

// base64End gives the end of the run of base64 at start, which may be wrapped into lines.
func base64End(text string, start int) int {
	for at := start; ; {
		line := at
		for at < len(text) && isBase64(text[at]) {
			at++
		}
		for at > line && at < len(text) && text[at] == '=' {
			at++
		}
		rest := strings.TrimPrefix(text[at:], "\r")
		if at-line < shortestLine || text[at-1] == '=' || len(rest) < 2 || rest[0] != '\n' || !isBase64(rest[1]) {
			return at
		}
		at = len(text) - len(rest) + 1
	}
}

func isBase64(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '+' || b == '/'
}
