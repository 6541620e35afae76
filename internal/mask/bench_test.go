package mask

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// rows makes a reply whose rows have three personal fields each.
func rows(count int) []byte {
	doc := []byte(`{"value":[`)
	for i := range count {
		doc = fmt.Appendf(doc, `{"Ref_Key":%q,"DeletionMark":false,"Code":"00-%06d","Description":"Тенишева Злата Марковна",`+
			`"ИНН":"77%010d","Телефон":"+7 900 555-%04d","ДатаСоздания":"2031-04-05T10:00:00","Сумма":%d.50,`+
			`"Комментарий":"Отгрузка после оплаты"},`, guid, i, i, i%10000, i)
	}
	return append(doc[:len(doc)-1], "]}"...)
}

func benchmarkJSON(doc []byte) func(*testing.B) {
	return func(b *testing.B) {
		b.SetBytes(int64(len(doc)))
		b.ReportAllocs()
		for b.Loop() {
			if _, err := strict.JSON(b.Context(), doc, Source{Entity: customers}, func(Hit) string { return "[PERSON_7K2M9QX4AB]" }); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkRows(b *testing.B) {
	doc := rows(2000)
	b.Run("bare walk", func(b *testing.B) {
		b.SetBytes(int64(len(doc)))
		for b.Loop() {
			decoder := jsontext.NewDecoder(bytes.NewBuffer(doc))
			for err := error(nil); err == nil; {
				_, err = decoder.ReadToken()
			}
		}
	})
	b.Run("masked", benchmarkJSON(doc))
}

func BenchmarkGrowth(b *testing.B) {
	run := func(of string) func(int) []byte {
		return func(n int) []byte { return []byte(`{"a":"` + strings.Repeat(of, 100*n) + `"}`) }
	}
	deep := func(n int) []byte {
		return []byte(strings.Repeat(`{"Description":"Юн","a":`, 190) + string(rows(n)) + strings.Repeat("}", 190))
	}
	for _, shape := range []struct {
		name string
		make func(int) []byte
	}{{"rows", rows}, {"deep", deep}, {"digits", run("7")}, {"capitals", run("Ж")}, {"brackets", run("[")}} {
		b.Run(shape.name+"/1x", benchmarkJSON(shape.make(1000)))
		b.Run(shape.name+"/10x", benchmarkJSON(shape.make(10000)))
	}
}
