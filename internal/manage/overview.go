package manage

import (
	"time"

	"zavesa/internal/draft"
)

// An Overview has only the parts that the actor has a right to.
type Overview struct {
	// Activity needs audit.read or settings.manage, and is nil without.
	Activity *Activity `json:"activity,omitzero"`
	// Waiting are the newest pending drafts and those of unknown outcome, for drafts.approve.
	Waiting []draft.Summary `json:"waiting"`
	// Health needs settings.manage.
	Health  []Health `json:"health"`
	Masking SelfTest `json:"masking"`
	// LicenseWarning is "expired", "damaged", "expiring" or "", for billing.manage and settings.manage.
	LicenseWarning string `json:"license_warning,omitempty"`
}

// Activity counts assistants' calls to the actor's bases.
type Activity struct {
	// Days go from the oldest to today, by the gateway's clock, and none is missing.
	Days []Day `json:"days"`
	Totals
	// CatchingUp is set while the newest records are still being counted.
	CatchingUp bool `json:"catching_up"`
}

// A Day is one date's totals.
type Day struct {
	Date time.Time `json:"date"`
	Totals
}

// Totals count calls, the refused among them, and masked values. The lists go from the largest down.
type Totals struct {
	Calls    int64 `json:"calls"`
	Refusals int64 `json:"refusals"`
	Masked   int64 `json:"masked"`
	// ByType has types such as "person", and ByCode the codes of refusals.
	ByType []Count `json:"by_type"`
	ByCode []Count `json:"by_code"`
}

// A Count is how many there were of one name.
type Count struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}
