package upstreamtest

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Modern is the revision with no handshake.
const Modern = "2026-07-28"

type request struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		Version   string         `json:"protocolVersion"`
		Name      string         `json:"name"`
		Cursor    string         `json:"cursor"`
		Arguments jsontext.Value `json:"arguments"`
		RequestID jsontext.Value `json:"requestId"`
		Meta      struct {
			Token   jsontext.Value `json:"progressToken"`
			Version string         `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`

	body   string
	header http.Header
}

func parse(body []byte, header http.Header) (*request, bool) {
	r := &request{body: string(body), header: header}
	return r, json.Unmarshal(body, r) == nil
}

func (r *request) wantsReply() bool { return r.ID != nil && r.Method != "" }

// accept takes note of a message, in the order of arrival, and gives the work of answering it; nil if there is none.
func (s *Server) accept(ctx context.Context, p *peer, r *request) func(send func(string)) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.messages = append(s.messages, Message{r.Method, r.body, r.header})
	if answer := s.asked[string(r.ID)]; answer != nil && r.Method == "" {
		delete(s.asked, string(r.ID))
		answer <- r.body
	}
	if cancel := p.running[string(r.Params.RequestID)]; cancel != nil {
		cancel()
	}
	if !r.wantsReply() {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	p.running[string(r.ID)] = cancel
	return func(send func(string)) string {
		defer cancel()
		reply := s.reply(ctx, r, send)
		s.mu.Lock()
		delete(p.running, string(r.ID))
		s.mu.Unlock()
		return reply.message(r.ID)
	}
}

func (s *Server) reply(ctx context.Context, r *request, send func(string)) Reply {
	modern := s.Version == Modern
	about := `"capabilities":{"tools":{"listChanged":true}},"instructions":` + Quote(s.Instructions)
	switch {
	case modern && r.Params.Meta.Version != Modern:
		return Error(-32022, "Unsupported protocol version")
	case modern && r.Method == "server/discover":
		return Result(`{"resultType":"complete","supportedVersions":["` + Modern + `"],` + about + `}`)
	case r.Method == "initialize":
		return Result(`{"protocolVersion":` + Quote(cmp.Or(s.Version, r.Params.Version)) +
			`,"serverInfo":{"name":"mock","version":"1"},` + about + `}`)
	case r.Method == "ping" && !s.NoPing && !modern:
		return Result(`{}`)
	case r.Method == "tools/list":
		return s.page(r.Params.Cursor)
	case r.Method == "tools/call":
		return s.call(&Call{
			ID: string(r.ID), Tool: r.Params.Name, Arguments: string(r.Params.Arguments), Header: r.header, Context: ctx,
			server: s, token: r.Params.Meta.Token, send: send,
		})
	}
	return Error(-32601, "Method not found")
}

func (s *Server) page(cursor string) Reply {
	tools := s.Tools()
	from, _ := strconv.Atoi(cursor)
	tools, next := tools[min(from, len(tools)):], ""
	if s.PageSize > 0 && len(tools) > s.PageSize {
		tools, next = tools[:s.PageSize], `,"nextCursor":"`+strconv.Itoa(from+s.PageSize)+`"`
	}
	entries := make([]string, len(tools))
	for i, t := range tools {
		entries[i] = cmp.Or(t.Entry, `{"name":`+Quote(t.Name)+`,"title":`+Quote(t.Title)+`,"description":`+Quote(t.Description)+
			`,"inputSchema":`+cmp.Or(t.InputSchema, `{"type":"object"}`)+`}`)
	}
	return Result(`{"tools":[` + strings.Join(entries, ",") + `]` + next + `}`)
}

func (s *Server) call(c *Call) Reply {
	record(s, &s.calls, *c)
	tools := s.Tools()
	switch i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == c.Tool }); {
	case i < 0:
		return Error(-32602, "Unknown tool: "+c.Tool)
	case tools[i].Handle == nil:
		return Text("ok")
	default:
		return tools[i].Handle(c)
	}
}
