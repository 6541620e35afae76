package audit

import (
	"testing"
	"time"

	"zavesa/internal/store/storetest"
)

func TestExpiryKeepsTheChainAndSparesAForgedRecord(t *testing.T) {
	trail := New(storetest.New(t))
	for range 3 {
		if err := trail.Record(t.Context(), Event{Tool: "onec_query"}); err != nil {
			t.Fatal(err)
		}
	}
	if removed, err := trail.Expire(t.Context(), time.Now().Add(-time.Hour)); err != nil || removed != 0 {
		t.Errorf("young records: %d removed, %v", removed, err)
	}
	removed, err := trail.Expire(t.Context(), time.Now().Add(time.Hour))
	summary, broken := trail.Verify(t.Context())
	if err != nil || broken != nil || removed != 3 || summary != (Summary{Records: 1, LastSeq: 4}) {
		t.Errorf("%d removed, %v; then %+v, %v", removed, err, summary, broken)
	}
	storetest.Exec(t, trail.store, `UPDATE audit_records SET at = 0`)
	if removed, err := trail.Expire(t.Context(), time.Now().Add(-time.Hour)); err == nil || removed != 0 {
		t.Errorf("a backdated record: %d removed, %v", removed, err)
	}
}
