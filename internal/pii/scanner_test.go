package pii_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"zavesa/internal/call"
	"zavesa/internal/pii"
)

var scanner = pii.NewScanner(call.Strict, call.NamesBalanced)

const prose = "Поставщик отгрузил товар со склада в срок, но часть коробок оказалась повреждена. " +
	"Бухгалтерия просит оформить акт и вернуть 12 500 рублей до конца месяца. "

func checkPromises(t *testing.T, text string) {
	t.Helper()
	spans, at := scanner.Scan(nil, text), 0
	for _, s := range spans {
		if s.Start < at || s.End <= s.Start || utf8.ValidString(text) && !utf8.ValidString(text[s.Start:s.End]) {
			t.Fatalf("bad span %v in %q", s, text)
		}
		at = s.End
	}
	masked := replaced(text, spans, func(pii.Span) string { return "[PERSON_0123456789]" })
	if again := marked(scanner, masked); again != masked {
		t.Fatalf("%q is masked further: %q", text, again)
	}
	for _, typ := range []pii.Type{pii.Person, pii.Phone, pii.Email, pii.SNILS, pii.Passport, pii.BirthDate, pii.Address} {
		if once := pii.Normalize(typ, text); pii.Normalize(typ, once) != once {
			t.Fatalf("Normalize(%s, %q) = %q is not normal", typ, text, once)
		}
	}
}

func TestShuffledTextKeepsThePromises(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields(unmarked(strings.Join(slices.Concat(moderateHits, strictHits, misses), " ")))
	glue := []string{" ", " ", " ", " ", "", ", ", "-", "\n", "_", ".", "\xd0"}
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			from := random.IntN(len(pieces) - 4)
			text.WriteString(strings.Join(pieces[from:from+1+random.IntN(4)], " ") + glue[random.IntN(len(glue))])
		}
		checkPromises(t, text.String())
	}
}

func TestPlantedValuesAreFoundInAnyCompany(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var want string
		for range 4 {
			want += prose + moderateHits[random.IntN(len(moderateHits))] + " ;\n"
		}
		if got := marked(scanner, unmarked(want)); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestCleanTextAllocatesNothing(t *testing.T) {
	text := prose + strings.Join(misses, " ;\n"+prose)
	if n := testing.AllocsPerRun(5, func() { scanner.Scan(nil, text) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range slices.Concat(moderateHits, strictHits, misses) {
		f.Add(unmarked(seed))
	}
	f.Fuzz(checkPromises)
}

func benchmarkScan(b *testing.B, name, text string) {
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		b.ReportAllocs()
		var spans []pii.Span
		for b.Loop() {
			spans = scanner.Scan(spans[:0], text)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	benchmarkScan(b, "prose", strings.Repeat(strings.Repeat(prose, 4)+unmarked(moderateHits[0]), 100))
	benchmarkScan(b, "field", "Кабель медный")
	benchmarkScan(b, "guid", "0a1b2c3d-4612-3057-8901-771234567859")
	benchmarkScan(b, "date", "2025-04-17T10:15:30")
}

// BenchmarkEndlessRun shows linear time: a run's speed is the same at both sizes.
func BenchmarkEndlessRun(b *testing.B) {
	for _, unit := range []string{"7", "7 ", "Я", "Я.", "[", "a@", "ул. ", "pwd=", "sk-"} {
		for _, count := range []int{10_000, 100_000} {
			benchmarkScan(b, fmt.Sprintf("%q×%d", unit, count), strings.Repeat(unit, count))
		}
	}
}
