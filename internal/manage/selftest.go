package manage

import (
	"time"

	"zavesa/internal/call"
)

// A SelfTest is what became of an invented person's data on the way to a role that is masked as inherit.
type SelfTest struct {
	Passed     bool            `json:"passed"`
	Strictness call.Strictness `json:"strictness"`
	// Of the Planted values, those of the Leaked types came out in clear.
	Planted int      `json:"planted"`
	Leaked  []string `json:"leaked"`
	// Problem is the refusal, in Russian, if no answer came out at all.
	Problem   string    `json:"problem,omitempty"`
	CheckedAt time.Time `json:"checked_at"`
}
