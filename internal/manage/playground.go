package manage

import (
	"zavesa/internal/call"
)

// MaxPlayText is the most bytes of text that [Service.Play] takes.
const MaxPlayText = 60 << 10

// A Play is a text to mask. Base adds that base's rules, and Entity says whose rows a JSON text holds.
type Play struct {
	Text string `json:"text"`
	// Strictness is strict unless it says moderate.
	Strictness call.Strictness `json:"strictness"`
	Base       string          `json:"base"`
	Entity     string          `json:"entity"`
}

// Played is the masked text, and the original cut into what stays and what is masked.
type Played struct {
	Masked string `json:"masked"`
	Spans  []Span `json:"spans"`
}

// A Span is a stretch of text. It has Type, Rule and Token if it is masked.
type Span struct {
	Text  string `json:"text"`
	Type  string `json:"type,omitempty"`
	Rule  string `json:"rule,omitempty"`
	Token string `json:"token,omitempty"`
}
