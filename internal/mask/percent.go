package mask

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// percent is the coding of URLs. A token goes in as it is, so that it stays one.
var percent = &coding{mark: '%', unit: percentUnit, escape: strings.Clone}

// percentUnit reads one character. No encoder escapes a Latin letter or a digit, so «5%79…» is no escape.
func percentUnit(raw string) (int, string) {
	const width = len("%D0")
	char := make([]byte, 0, utf8.UTFMax)
	for rest := raw; !utf8.FullRune(char) && len(rest) >= width && rest[0] == '%'; rest = rest[width:] {
		b, err := strconv.ParseUint(rest[1:width], 16, 8)
		if err != nil {
			break
		}
		char = append(char, byte(b))
	}
	if len(char) == 0 || !utf8.Valid(char) || len(char) == 1 && isWordRune(rune(char[0])) {
		return 1, raw[:1]
	}
	return width * len(char), string(char)
}

// percentEscape follows a percent sign: a Russian letter, or what stands in an address or a phone.
var percentEscape = regexp.MustCompile(`^(?i:d[01]%[89ab]|40[a-z]|2b\d|2[08])`)

func isPercentEncoded(text string) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, "%"); percentEscape.MatchString(text[:min(len(text), len("D0%A8"))]) {
			return true
		}
	}
	return false
}

// formSpaces are the plus signs by which a form parts Russian words. The length of the text stays.
var formSpaces = strings.NewReplacer("+%D", " %D", "+%d", " %d")

// urlProse is prose that may hold URLs.
func (p *pass) urlProse(text string) {
	if strings.IndexByte(text, '%') < 0 || !isPercentEncoded(text) {
		p.prose(text)
		return
	}
	first := len(p.edits)
	p.prose(percent.decode(formSpaces.Replace(text)))
	percent.move(p.edits[first:], text, 0)
}
