package call

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxArguments is the most bytes of arguments that a call can have.
const MaxArguments = 64 << 10

// CheckArguments refuses arguments that another program could read otherwise
// than the gateway does: a name given twice, also in another letter case.
func CheckArguments(arguments []byte) error {
	if len(arguments) > MaxArguments {
		return Refuse(TooLarge, fmt.Sprintf("Аргументы длиннее %d КиБ.", MaxArguments>>10), "Разбейте запрос на несколько.")
	}
	if len(bytes.TrimSpace(arguments)) == 0 {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(arguments), jsontext.AllowDuplicateNames(true))
	var seen []map[string]bool
	for {
		kind, length := decoder.StackIndex(decoder.StackDepth())
		t, err := decoder.ReadToken()
		switch {
		case err != nil || decoder.StackDepth() == 0 && t.Kind() != '}' && t.Kind() != 'n':
			return Refuse(InvalidArgument, "Аргументы должны быть объектом JSON.", "Сверьтесь с описанием инструмента.")
		case decoder.StackDepth() == 0:
			return nil
		case t.Kind() == '{':
			seen = append(seen, map[string]bool{})
		case t.Kind() == '}':
			seen = seen[:len(seen)-1]
		case kind == '{' && length%2 == 0:
			name := strings.ToLower(strings.ToUpper(t.String()))
			if seen[len(seen)-1][name] {
				return Refuse(InvalidArgument, "Одно имя указано в аргументах дважды; регистр букв не в счёт.", "Оставьте одно значение.")
			}
			seen[len(seen)-1][name] = true
		}
	}
}
