package cli

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A script cannot hold these bytes, since it is UTF-8 itself.
func TestMaskInAnotherEncoding(t *testing.T) {
	t.Parallel()
	const table, masked = "Фамилия;Сумма\r\nШпак;5\r\n", `^Фамилия;Сумма\r\n\[PERSON_\w+\];5\r\n$`
	for _, tt := range []struct {
		saved            encoding.Encoding
		flag, text, want string
	}{
		{charmap.Windows1251, "windows-1251", table, masked},
		{charmap.CodePage866, "cp866", table, masked},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf-16le", table, masked},
		{charmap.Windows1251, "utf-8", table, "^refused: .*--encoding windows-1251"},
		{charmap.Windows1251, "utf-8", `{"Фамилия":"Шпак"}`, "^refused: .*--encoding windows-1251"},
		{encoding.Nop, "windows-1251", table, "^refused: the input is UTF-8"},
		{charmap.Windows1251, "ansi", table, "^refused: .* is not known"},
	} {
		input, err := tt.saved.NewEncoder().String(tt.text)
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		cmd := maskCommand()
		cmd.SilenceUsage, cmd.SilenceErrors = true, true
		cmd.SetIn(strings.NewReader(input))
		cmd.SetOut(&out)
		cmd.SetArgs([]string{"--encoding", tt.flag, "--strictness", "strict"})
		err = cmd.ExecuteContext(t.Context())
		got, _ := tt.saved.NewDecoder().String(out.String())
		if err != nil {
			got += "refused: " + err.Error()
		}
		if !regexp.MustCompile(tt.want).MatchString(got) {
			t.Errorf("%s as %s gave %q", tt.saved, tt.flag, got)
		}
	}
}
