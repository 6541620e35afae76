package manage

import (
	"time"
)

// Health is how a base, or with Upstream one of its servers, last answered.
type Health struct {
	Base     string `json:"base"`
	Upstream string `json:"upstream,omitempty"`
	// CheckedAt is zero while the first check is under way.
	CheckedAt time.Time `json:"checked_at,omitzero"`
	OK        bool      `json:"ok"`
	// Problem is a cause and a remedy, in Russian.
	Problem string `json:"problem,omitempty"`
}
