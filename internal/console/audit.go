package console

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"zavesa/internal/manage"
)

const eventsPerPage, findingsPerEvent = 50, 100

var filterFields = []string{"from", "to", "user", "base", "tool", "outcome", "rule", "token", "sha256", "value"}

type auditPage struct {
	manage.AuditPage
	// Filter is carried on to the next page and to the export.
	Filter url.Values
	Chain  *manage.Chain
}

// Shown cuts an event's findings to what a page can hold; the export has them all.
func (auditPage) Shown(e manage.AuditEvent) []manage.AuditFinding {
	return e.Findings[:min(len(e.Findings), findingsPerEvent)]
}

// Tools offers the known actions, and those of upstreams and operations that are on the page or in the filter.
func (p auditPage) Tools() words {
	offered := slices.Clone(tools)
	offer := func(tool string) {
		if tool != "" && !slices.ContainsFunc(offered, func(w word) bool { return w.Code == tool }) {
			offered = append(offered, verbatim(tool)...)
		}
	}
	offer(p.Filter.Get("tool"))
	for _, e := range p.Events {
		offer(e.Tool)
	}
	return offered
}

func (v *visit) auditQuery() (manage.AuditQuery, error) {
	from, badFrom := v.moment("from")
	to, badTo := v.end("to")
	return manage.AuditQuery{
		From: from, To: to, User: v.line("user"), Base: v.line("base"), Tool: v.line("tool"), Outcome: v.line("outcome"),
		Rule: v.line("rule"), Token: v.line("token"), SHA256: v.line("sha256"),
		// A person's data is never taken from an address, which histories and proxies keep.
		Value: v.PostForm.Get("value"),
	}, cmp.Or(badFrom, badTo)
}

func showAudit(v *visit) error { return v.listAudit(nil) }

func (v *visit) listAudit(chain *manage.Chain) error {
	p := auditPage{Filter: url.Values{}, Chain: chain}
	for _, name := range filterFields {
		if v.line(name) != "" {
			p.Filter.Set(name, v.Form.Get(name))
		}
	}
	query, err := v.auditQuery()
	if err == nil {
		query.Limit = eventsPerPage
		query.Before, _ = strconv.ParseInt(v.line("before"), 10, 64)
		p.AuditPage, err = v.Manage.Audit(v.Context(), v.actor, query)
	}
	return v.showFiltered("audit", p, err)
}

// showFiltered keeps the page and its filter on the screen when only the filter is wrong.
func (v *visit) showFiltered(name string, data any, err error) error {
	if _, mistyped := errors.AsType[mistake](err); mistyped || errors.Is(err, manage.ErrInvalid) {
		v.status, v.problem = v.explain(err)
		err = nil
	}
	return v.show(name, data, err)
}

func verifyAudit(v *visit) error {
	chain, err := v.Manage.VerifyAudit(v.Context(), v.actor)
	if err != nil {
		return err
	}
	return v.listAudit(&chain)
}

func exportAudit(v *visit) error {
	query, err := v.auditQuery()
	if err != nil {
		return err
	}
	format, started := manage.Format(v.line("format")), false
	err = v.Manage.ExportAudit(v.Context(), v.actor, query, format, func() io.Writer {
		started = true
		v.w.Header().Set("Content-Type", format.ContentType())
		v.w.Header().Set("Content-Disposition", `attachment; filename="zavesa-audit-`+time.Now().Format(time.DateOnly)+"."+string(format)+`"`)
		return v.w
	})
	if err != nil && started {
		// Breaking the connection makes the browser call the download failed, not finished.
		v.Log.WarnContext(v.Context(), "an export of the audit was cut short", "error", err)
		panic(http.ErrAbortHandler)
	}
	return err
}

type reportPage struct {
	manage.Inspection
	LastDay time.Time
}

func showReport(v *visit) error {
	if v.line("from") == "" {
		v.Form.Set("from", time.Now().AddDate(0, -1, 1).Format(time.DateOnly))
	}
	if v.line("to") == "" {
		v.Form.Set("to", time.Now().Format(time.DateOnly))
	}
	var p reportPage
	period, err := v.auditQuery()
	if err == nil {
		p.Inspection, err = v.Manage.Inspection(v.Context(), v.actor, period.From, period.To)
		p.LastDay = period.To.Add(-time.Second)
	}
	return v.showFiltered("audit_report", p, err)
}
