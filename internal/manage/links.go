package manage

import (
	"time"
)

// ErrBadLink does not say whether the link is unknown, used or expired.
var ErrBadLink = &Error{Code: "bad_link", Message: "the link has been used or has expired: ask for a new one"}

// A Link is shown once. Path, such as /web/welcome?token=…, follows the gateway's URL.
type Link struct {
	Path      string    `json:"path"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// An Invitation says whom a welcome link is for.
type Invitation struct {
	User, Role string
	// NeedsCode is set if the person has a second factor.
	NeedsCode bool
}
