package egress

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/call"
	"zavesa/internal/mask"
	"zavesa/internal/token"
)

// A Passage is one text of a request to a model: prose, a table or JSON.
type Passage struct {
	Text string
	// Schema marks a JSON schema, whose members describe fields and are not data themselves.
	Schema bool
}

// A Prompt is a request that may go to a model. Only this package can fill one.
type Prompt struct {
	texts []string
	own   map[token.Token]string
}

// Texts gives the masked passages, in their order.
func (p Prompt) Texts() []string { return p.texts }

// Own gives the values that came in clear in this very request, by their
// tokens. A token that the request also carried as a token is not among them.
func (p Prompt) Own() map[token.Token]string { return maps.Clone(p.own) }

// Prompt masks a request to a model, and gives it once its tokens, which are
// the user's and no base's, and its record are on disk. A refused
// request has no passages, and is only recorded.
func (e *Exit) Prompt(ctx context.Context, o Outcome, passages []Passage) (_ Prompt, failure call.Code) {
	o.Base = ""
	return release(context.WithoutCancel(ctx), e, o, func(p *pass, ctx context.Context) (Prompt, error) {
		return (&prompting{pass: p, found: map[string]mask.Hit{}, own: map[token.Token]string{}}).mask(ctx, passages)
	})
}

// Complaint masks a model server's error. It gives no tokens, so the request needs no second record.
func (e *Exit) Complaint(ctx context.Context, m Masker, text string) string {
	masked, err := guarded(ctx, e.MaskTimeout, func(ctx context.Context) (string, error) {
		return m.Text(ctx, text, func(mask.Hit) string { return token.Hidden })
	})
	if err != nil {
		return token.Withheld
	}
	return masked
}

// A prompting masks one request.
type prompting struct {
	*pass
	found map[string]mask.Hit
	own   map[token.Token]string
}

func (p *prompting) mask(ctx context.Context, passages []Passage) (_ Prompt, err error) {
	texts := make([]string, len(passages))
	for i, passage := range passages {
		if texts[i], err = p.passage(ctx, passage, nil); err != nil {
			return Prompt{}, err
		}
	}
	// A value that a field's name gave away comes back in the next turn, in the model's own prose.
	twinsIn := p.twinFinder()
	for i, passage := range passages {
		if twins := twinsIn(texts[i]); len(twins) > 0 {
			if texts[i], err = p.passage(ctx, passage, twins); err != nil {
				return Prompt{}, err
			}
		}
	}
	carried := carriedIn(passages)
	maps.DeleteFunc(p.own, func(t token.Token, _ string) bool {
		_, hash, _ := strings.Cut(t.Stem, "_")
		return carried[[2]string{hash, t.Spelling}]
	})
	return Prompt{texts, p.own}, nil
}

func (p *prompting) passage(ctx context.Context, passage Passage, twins map[string]mask.Hit) (_ string, err error) {
	doc := []byte(passage.Text)
	if passage.Schema {
		if doc, err = p.samples(ctx, doc); err != nil {
			return "", err
		}
	}
	doc, err = p.Masker.Reply(ctx, doc, mask.Source{TextOnly: passage.Schema, Restored: twins}, p.replace)
	return string(doc), err
}

func (p *prompting) replace(hit mask.Hit) string {
	text := p.tokenize(hit)
	if t, ok := token.Parse(text); ok {
		p.own[t], p.found[hit.Value] = hit.Value, hit
	}
	return text
}

// twinFinder gives a search for the found values that a masked text still has.
func (p *prompting) twinFinder() func(text string) map[string]mask.Hit {
	const leastTwin, mark = 4, "\x00"
	var pairs []string
	for _, value := range slices.Backward(slices.Sorted(maps.Keys(p.found))) {
		if len(value) >= leastTwin {
			pairs = append(pairs, value, mark+value+mark)
		}
	}
	marker := strings.NewReplacer(pairs...)
	return func(text string) map[string]mask.Hit {
		twins := map[string]mask.Hit{}
		for piece := range strings.SplitSeq(marker.Replace(text), mark) {
			if hit, ok := p.found[piece]; ok && len(twins) < mostTwins {
				twins[piece] = hit
			}
		}
		return twins
	}
}

// samples masks the values that a schema gives for a property as values of a
// field of that name. It keeps the order of members, in which a model then writes.
func (p *prompting) samples(ctx context.Context, schema []byte) ([]byte, error) {
	var out bytes.Buffer
	in, copied := jsontext.NewDecoder(bytes.NewReader(schema)), int64(0)
	for {
		t, err := in.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return append(out.Bytes(), schema[copied:]...), nil
		case err != nil:
			return nil, err
		case in.StackDepth() > mask.MaxDepth:
			return nil, mask.ErrTooDeep
		}
		if kind, read := in.StackIndex(in.StackDepth()); kind != '{' || read%2 == 0 || !slices.Contains(sampleKeywords, t.String()) {
			continue
		}
		path := slices.Collect(in.StackPointer().Tokens())
		property := ""
		for i, step := range path[:len(path)-1] {
			if step == "properties" {
				property = path[i+1]
			}
		}
		if len(path) > 1 && path[len(path)-2] == "properties" {
			continue // a property that is named like the keyword
		}
		sample, err := in.ReadValue()
		if err != nil {
			return nil, err
		}
		masked, err := p.sample(ctx, property, sample)
		if err != nil {
			return nil, err
		}
		out.Write(schema[copied : in.InputOffset()-int64(len(sample))])
		out.Write(masked)
		copied = in.InputOffset()
	}
}

func (p *prompting) sample(ctx context.Context, property string, value jsontext.Value) ([]byte, error) {
	field, err := remarshal(map[string]jsontext.Value{property: value}, nil)
	if err == nil {
		field, err = p.Masker.JSON(ctx, field, mask.Source{}, p.replace)
	}
	var members map[string]jsontext.Value
	if err == nil {
		err = json.Unmarshal(field, &members)
	}
	for _, masked := range members { // its name may have been masked too
		return masked, err
	}
	return nil, err
}

// tokenHashes matches the hashes of a token, also of one that was mangled or escaped.
var tokenHashes = regexp.MustCompile(`_((?i)[0-9A-HJKMNP-TV-Z]{10})(?:\\*_([0-9A-Za-z]{2,}))?`)

func carriedIn(passages []Passage) map[[2]string]bool {
	carried := map[[2]string]bool{}
	for _, passage := range passages {
		for _, parts := range tokenHashes.FindAllStringSubmatch(passage.Text, -1) {
			carried[[2]string{strings.ToUpper(parts[1]), strings.ToUpper(parts[2])}] = true
		}
	}
	return carried
}
