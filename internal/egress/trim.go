package egress

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/call"
)

// Sizes of an answer in bytes. The standard one fits the 25,000 model tokens
// that the strictest client takes, even when it is mostly GUIDs.
const (
	standardSize = 44_000
	compactSize  = 12_000
)

// What does not fit loses items and text step by step, starting from these.
const firstItems, bytesPerItem, leastText = 512, 32, 200

func sizeOf(verbosity call.Verbosity) int {
	if verbosity == call.Compact {
		return compactSize
	}
	return standardSize
}

// NextSkip is the member of an answer that says where its list goes on.
const NextSkip = "next_skip"

// A Layout tells the trimmer what the parts of an answer are.
type Layout struct {
	// List is the member whose items may be left for the next call. If it is
	// empty, the answer is one object.
	List string
	// Skip is how many items came before this answer's first.
	Skip int
	// Asked are the fields that the caller named; they stay even when empty.
	Asked []string
}

// trim cuts a masked answer to the verbosity, and says in "trimmed" what it cut.
func trim(masked []byte, verbosity call.Verbosity, layout Layout) ([]byte, error) {
	if verbosity == call.Full {
		return masked, nil
	}
	t := trimmer{pruner: pruner{asked: layout.Asked}, layout: layout, size: sizeOf(verbosity)}
	t.dropZeros = verbosity == call.Compact
	var out []byte
	var err error
	if layout.List == "" {
		out, err = t.fit(masked)
	} else {
		out, err = t.envelope(masked)
	}
	if err != nil {
		return nil, err
	}
	if note := t.note(); note != "" {
		quoted, err := jsontext.AppendQuote(nil, note)
		if err != nil {
			return nil, err
		}
		out = append(appendMember(out[:len(out)-1], `"trimmed"`, quoted), '}')
	}
	return out, nil
}

type trimmer struct {
	pruner
	layout Layout
	size   int
	// shown is how many items were kept, if the list was cut.
	shown int
}

// envelope copies an answer's own members, and as many items of its list as fit.
func (t *trimmer) envelope(masked []byte) ([]byte, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(masked))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	out := []byte{'{'}
	var nextSkip []byte
	for decoder.PeekKind() != '}' {
		quotedName, name, err := readName(decoder)
		if err != nil {
			return nil, err
		}
		value, err := decoder.ReadValue()
		if err == nil && name == t.layout.List {
			value, err = t.list(value)
		}
		if err != nil {
			return nil, err
		}
		if name == NextSkip {
			nextSkip = bytes.Clone(value)
		} else {
			out = appendMember(out, quotedName, value)
		}
	}
	if t.shown > 0 {
		nextSkip = strconv.AppendInt(nil, int64(t.layout.Skip+t.shown), 10)
	}
	if nextSkip != nil {
		out = appendMember(out, strconv.Quote(NextSkip), nextSkip)
	}
	return append(out, '}'), nil
}

func (t *trimmer) list(items []byte) ([]byte, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(items))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	out := []byte{'['}
	for count := 0; decoder.PeekKind() != ']'; count++ {
		item, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		// Only the first item is ever shortened; a later one waits for the next call.
		shorten := t.fit
		if count > 0 {
			shorten = t.prune
		}
		if item, err = shorten(item); err != nil {
			return nil, err
		}
		if count > 0 && len(out)+len(item) > t.size {
			t.shown = count
			break
		}
		out = append(separated(out), item...)
	}
	return append(out, ']'), nil
}

// fit prunes one object, then shortens its sections and texts until it fits.
func (t *trimmer) fit(object []byte) ([]byte, error) {
	defer func() { t.maxItems, t.maxText = 0, 0 }()
	out, err := t.prune(object)
	for items := firstItems; err == nil && len(out) > t.size && items > 0; items = items * 3 / 4 {
		t.maxItems, t.maxText = items, max(items*bytesPerItem, leastText)
		t.cutSections, t.cutTexts = nil, false
		out, err = t.prune(object)
	}
	return out, err
}

func (t *trimmer) note() string {
	var notes []string
	switch {
	case t.dropped && t.dropZeros:
		notes = append(notes, "Опущены служебные и пустые поля, нули и false; поле, названное в select у onec_query, приходит всегда.")
	case t.dropped:
		notes = append(notes, "Опущены служебные и пустые поля; поле, названное в select у onec_query, приходит всегда.")
	}
	if len(t.cutSections) > 0 {
		notes = append(notes, fmt.Sprintf("Табличные части показаны не целиком: %s. "+
			"Все их строки даст onec_query по набору «<объект>_<табличная часть>» с отбором по Ref_Key.", strings.Join(t.cutSections, ", ")))
	}
	if t.cutTexts {
		notes = append(notes, "Длинные тексты обрезаны знаком «…»; больше поместится, если запросить одно такое поле в select.")
	}
	if t.shown > 0 {
		notes = append(notes, fmt.Sprintf("В ответ поместилось записей: %d. Остальные даст тот же вызов со skip=%d.",
			t.shown, t.layout.Skip+t.shown))
	}
	return strings.Join(notes, " ")
}
