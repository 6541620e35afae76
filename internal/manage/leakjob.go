package manage

import (
	"time"

	"zavesa/internal/survey"
)

// A LeakJob is a base's last leak check on this node. StartedAt is zero if there was none.
type LeakJob struct {
	StartedAt time.Time
	Running   bool
	// Done of All sets have been sampled; All is 0 until the base's schema has come.
	Done, All int
	// Once it has ended, it has a Report or an Err, which [Russian] can word.
	Report survey.Report
	Err    error
}
