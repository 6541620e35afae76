package dispatch

import (
	"testing"
	"time"
)

func TestCallsAMinuteAreCountedForEachKey(t *testing.T) {
	l := newLimiter(Limits{CallsPerMinute: 3, InFlight: 100})
	start := time.Now()
	for i, tt := range []struct {
		key   string
		after time.Duration
		want  bool
	}{
		{"a", 0, true}, {"a", 0, true}, {"a", 0, true}, {"a", time.Second, false},
		{"b", time.Second, true}, {"a", 21 * time.Second, true}, {"a", 22 * time.Second, false},
	} {
		if _, err := l.enter(tt.key, start.Add(tt.after)); (err == nil) != tt.want {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestAFullGatewayRefusesAtOnce(t *testing.T) {
	l := newLimiter(Limits{InFlight: 1})
	leave, err := l.enter("a", time.Now())
	if _, second := l.enter("b", time.Now()); err != nil || second == nil {
		t.Fatalf("first: %v, second: %v", err, second)
	}
	leave()
	if _, err := l.enter("b", time.Now()); err != nil {
		t.Errorf("after the first has left: %v", err)
	}
}

func TestACallersTextIsNotRecordedAsATool(t *testing.T) {
	for name, kept := range map[string]bool{
		"onec_query": true, "execute_code": true, "get_1c_version": true,
		"t79000001234": false, "Шелестова": false, "a@example.org": false, "": false,
	} {
		if got := recordedName(name); (got == name) != kept {
			t.Errorf("recordedName(%q) = %q", name, got)
		}
	}
}
