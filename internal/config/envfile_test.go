package config

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEnvFilesAsPeopleSaveThem(t *testing.T) {
	const text = "# Настройки\n\nA=C:\\Данные\\new \nexport B = \"p$ss#1=\"\nC=\n"
	want := map[string]string{"A": `C:\Данные\new`, "B": "p$ss#1=", "C": ""}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	ansi, _ := charmap.Windows1251.NewEncoder().String(text)
	for _, tt := range []struct{ name, file, refusal string }{
		{"plain", text, ""},
		{"Notepad", "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), ""},
		{"PowerShell", utf16, ""},
		{"Windows-1251", ansi, "line 3: not in UTF-8"},
		{"a bare secret", "A=1\nsecret\n", "line 2: write NAME=VALUE, or start a comment with #"},
	} {
		path := filepath.Join(t.TempDir(), "zavesa.env")
		if err := os.WriteFile(path, []byte(tt.file), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadEnvFile(path)
		if tt.refusal == "" && !maps.Equal(got, want) || tt.refusal != "" && (err == nil || !strings.Contains(err.Error(), tt.refusal)) {
			t.Errorf("%s: got %q, %v", tt.name, got, err)
		}
	}
}
