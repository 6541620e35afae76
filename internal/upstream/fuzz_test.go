package upstream

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func FuzzUnquote(f *testing.F) {
	f.Add([]byte(`"a\"\\\/\b\f\n\r\tЖ\u0416\u00aF\uD83D\ude00\u0000"`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var want string
		if data = bytes.TrimSpace(data); json.Unmarshal(data, &want) != nil {
			return
		}
		if got := takeString(bytes.Clone(data)); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzMessage(f *testing.F) {
	f.Add([]byte("\ufeff" + `{"id":1,"result" : {"content":[{"type":"text","text":"\u0416"},{"type":"resource","resource":{"text":"a"}}],"structuredContent":[10.50]}}`))
	f.Add([]byte(`{"error":{"message":"a"},"jsonrpc":"2.0","id":"2"}`))
	f.Add([]byte(`{"method":"ping","id":1,"params":{"a":1,"a":"\ud800"}}`))
	f.Add([]byte(`{"name":"a","title":"\n","inputSchema":{"properties":{"a":{"x-mcp-header":"A"}}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		addressee(data)
		if tool, ok := parseTool(bytes.Clone(data)); ok {
			var schema struct {
				Type string `json:"type"`
			}
			if findMirrors(tool.InputSchema, nil); json.Unmarshal(tool.InputSchema, &schema) != nil || schema.Type != "object" {
				t.Fatalf("schema %s", tool.InputSchema)
			}
		}
		m := parseMessage(bytes.Clone(data))
		if m == nil {
			return
		}
		var want struct {
			Result jsontext.Value `json:"result"`
		}
		if err := json.Unmarshal(trim(data), &want); (err != nil) != m.irregular || err == nil && !bytes.Equal(want.Result, m.result) {
			t.Fatalf("got %s, want %s, %v", m.result, want.Result, err)
		}
		result, _ := m.toolResult()
		for _, b := range result.Blocks {
			if !utf8.ValidString(b.Text+b.URI+b.Name+b.Title+b.Description) || b.Kind == KindWithheld && b != (Block{Kind: KindWithheld}) {
				t.Fatalf("block %+v", b)
			}
		}
		if result.Structured != nil && !result.Structured.IsValid() {
			t.Fatalf("structured %s", result.Structured)
		}
	})
}

// plainEvents is the slow and obvious way to read a stream.
func plainEvents(stream string) (events []string) {
	var name string
	var data []string
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(stream)+"\n\n", "\n") {
		line = strings.TrimPrefix(line, "\ufeff")
		field, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case field == "event":
			name = value
		case field == "data":
			data = append(data, value)
		case line == "":
			if data != nil {
				events = append(events, name, strings.Join(data, "\n"))
			}
			name, data = "", nil
		}
	}
	return events
}

func FuzzEvents(f *testing.F) {
	f.Add("\ufeffevent: endpoint\r\ndata: /a\r\n\r\n: note\nid: 1\ndata\n\ndata:a\rdata:  b\r\rdata: last")
	f.Add("data: " + strings.Repeat("я", chunkBytes) + "\ndata: b\n\n")
	f.Fuzz(func(t *testing.T, stream string) {
		for _, from := range []io.Reader{strings.NewReader(stream), iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(stream)))} {
			var got []string
			s := newScanner(from, 1<<30)
			for name, event, err := s.event(); err == nil; name, event, err = s.event() {
				got = append(got, name, string(event.data))
			}
			if s.release(); !slices.Equal(got, plainEvents(stream)) {
				t.Fatalf("got %q, want %q", got, plainEvents(stream))
			}
		}
		small := newScanner(strings.NewReader(stream), 16)
		defer small.release()
		for _, event, err := small.event(); err == nil; _, event, err = small.event() {
			if len(event.data) > 2*edgeBytes || len(event.data) > 16 && !event.oversized {
				t.Fatalf("kept %d bytes", len(event.data))
			}
		}
	})
}
