package dispatch

import (
	"cmp"
	"strings"
	"time"

	"zavesa/internal/audit"
	"zavesa/internal/call"
	"zavesa/internal/egress"
)

// A Meter counts a call. It gets names that the gateway knows, never the caller's text.
type Meter func(tool, outcome string, took time.Duration)

// count takes the tool's name only if it was found to be one.
func (m Meter) count(tool string, o *egress.Outcome, reply egress.Reply, started time.Time) {
	if m != nil {
		m(cmp.Or(tool, "(other)"), string(outcomeOf(o, reply)), time.Since(started))
	}
}

func outcomeOf(o *egress.Outcome, reply egress.Reply) call.Code {
	if !reply.IsError() {
		return audit.OK
	}
	for _, code := range []call.Code{call.MaskingFailed, call.AuditFailed} {
		if strings.HasPrefix(reply.Blocks()[0].Text, string(code)+": ") {
			return code
		}
	}
	if o.Refusal != nil {
		return o.Refusal.Code
	}
	return call.UpstreamError
}
