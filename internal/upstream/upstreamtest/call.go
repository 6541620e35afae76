package upstreamtest

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Call is one call of a tool.
type Call struct {
	// ID and Arguments are raw JSON, as they came.
	ID, Tool, Arguments string
	// Header is nil over stdio.
	Header http.Header
	// Context ends when the client cancels the call or goes away.
	Context context.Context

	server *Server
	token  jsontext.Value
	send   func(string)
}

// Argument gives a string argument, or "".
func (c *Call) Argument(name string) (text string) {
	var arguments map[string]jsontext.Value
	_ = json.Unmarshal([]byte(c.Arguments), &arguments)
	_ = json.Unmarshal(arguments[name], &text)
	return text
}

// Send sends a raw message ahead of the reply. Over [JSON] it is dropped.
func (c *Call) Send(message string) {
	if c.send != nil {
		c.send(message)
	}
}

// Notify sends a notification with raw params.
func (c *Call) Notify(method, params string) {
	c.Send(`{"jsonrpc":"2.0","method":` + Quote(method) + `,"params":` + params + `}`)
}

// Progress reports progress, if the client asked for it.
func (c *Call) Progress(done, total float64, message string) {
	if c.token != nil {
		c.Notify("notifications/progress",
			fmt.Sprintf(`{"progressToken":%s,"progress":%v,"total":%v,"message":%s}`, c.token, done, total, Quote(message)))
	}
}

// Ask sends a request with raw params and gives the client's whole reply; "" over [JSON] or once the call has ended.
func (c *Call) Ask(method, params string) string {
	if c.send == nil {
		return ""
	}
	s, answer := c.server, make(chan string, 1)
	s.mu.Lock()
	id := Quote(s.nextID())
	s.asked[id] = answer
	s.mu.Unlock()
	c.send(`{"jsonrpc":"2.0","id":` + id + `,"method":` + Quote(method) + `,"params":` + params + `}`)
	select {
	case reply := <-answer:
		return reply
	case <-c.Context.Done():
		return ""
	}
}

func (s *Server) nextID() string {
	s.serial++
	return "s" + strconv.Itoa(s.serial)
}

// A Reply is sent as it is, valid or not. Set one field.
type Reply struct {
	// Result and Error are the raw members of those names, and Raw is a whole message.
	Result, Error, Raw string
}

// Result is a reply with a raw result.
func Result(raw string) Reply { return Reply{Result: raw} }

// Text is a result of one text block.
func Text(text string) Reply {
	return Result(`{"content":[{"type":"text","text":` + Quote(text) + `}]}`)
}

// Failure is an isError result of one text block.
func Failure(text string) Reply {
	return Result(`{"content":[{"type":"text","text":` + Quote(text) + `}],"isError":true}`)
}

// Error is a JSON-RPC error.
func Error(code int, message string) Reply {
	return Reply{Error: fmt.Sprintf(`{"code":%d,"message":%s}`, code, Quote(message))}
}

// Always is a handler that gives the same reply to every call.
func Always(r Reply) func(*Call) Reply { return func(*Call) Reply { return r } }

// Quote makes a JSON string.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}

func (r Reply) message(id jsontext.Value) string {
	switch {
	case r.Raw != "":
		return r.Raw
	case r.Error != "":
		return `{"jsonrpc":"2.0","id":` + string(id) + `,"error":` + r.Error + `}`
	}
	return `{"jsonrpc":"2.0","id":` + string(id) + `,"result":` + r.Result + `}`
}
