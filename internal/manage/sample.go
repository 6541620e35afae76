package manage

import (
	"context"

	"zavesa/internal/call"
)

// A Stand makes calls by the path that an assistant's take, with the rights that it is given.
type Stand interface {
	// Call runs a tool, and gives the text of its reply.
	Call(ctx context.Context, as call.Caller, tool string, arguments []byte) (reply string, refused bool)
	// Echo runs a tool of this name that answers with the body.
	Echo(ctx context.Context, as call.Caller, tool string, body []byte) (reply string, refused bool)
}

// A Sample is a few rows as an assistant gets them.
type Sample struct {
	Entity string `json:"entity"`
	// Reply is the tool's answer as it is; Columns and Rows are the same as a table.
	Reply   string     `json:"reply"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Tokens counts the masked values in it.
	Tokens int `json:"tokens"`
}
