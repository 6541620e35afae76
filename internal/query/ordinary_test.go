package query_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

func ordinary(tb testing.TB) []string {
	tb.Helper()
	text, err := os.ReadFile("testdata/ordinary.txt")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n\n")
}

func TestOrdinaryWorkPassesWithNoSchemaAndNoPayroll(t *testing.T) {
	// These would spell out a sole trader's name or show a wage.
	refused := []string{"// Поиск контрагента по части названия", "// Контрагенты по алфавиту", "// Карточка счёта 51"}
	all, passed := ordinary(t), 0
	for _, text := range all {
		title, _, _ := strings.Cut(text, "\n")
		send, _, err := guard(text, env())
		if err == nil && bytes.Equal(send, arguments(text)) {
			passed++
		}
		if code, cause := explain(err); (err != nil) != slices.Contains(refused, title) {
			t.Errorf("%s: %q %s", title, code, cause)
		}
	}
	if t.Logf("%d of %d pass unchanged", passed, len(all)); len(all) < 60 || 100*passed < 95*len(all) {
		t.Error("want 95% of at least 60")
	}
}

func BenchmarkGuard(b *testing.B) {
	all := ordinary(b)
	for i := 0; b.Loop(); i++ {
		_, _, _ = guard(all[i%len(all)], env())
	}
}
