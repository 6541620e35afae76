package call

// A Door is the MCP endpoint through which a call came.
type Door uint8

// The doors.
const (
	MainDoor Door = iota // /mcp and /sse
	DevDoor              // /mcp/dev
)

// A Request is one call of a tool, as the assistant sent it.
type Request struct {
	// KeyID names the key; the rights behind it are read anew in each call.
	KeyID string
	// Caller, if set, is the key's holder as read for this very call.
	Caller    *Caller
	Door      Door
	Tool      string
	Arguments []byte
	// Progress is set if the client asked to be told. A total of 0 is not known.
	Progress func(done, total float64)
}

// A Tool is what an assistant is told of a tool.
type Tool struct {
	Name        string
	Title       string
	Description string
	InputSchema []byte
	ReadOnly    bool
}
