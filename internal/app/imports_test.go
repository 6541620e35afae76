package app_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// floors go from the ground up. A package imports only from its own floor and those below.
var floors = [][]string{
	{"call", "config", "seal", "store", "token", "license", "odata"},
	{"mask", "fields", "pii"},
	{"access", "infobase", "audit", "vault", "rules"},
	{"egress", "guard", "survey"},
	{"dispatch", "tools", "manage"},
	{"mcpserver", "admin", "bridge", "webguard"},
	{"app", "cli", "onecsim"},
}

// onlyImports holds the packages that may import less than their floor allows.
var onlyImports = map[string][]string{
	// A transport has no way to data but a value that egress made.
	"mcpserver": {"call", "egress", "bridge"},
	"bridge":    {},
	"admin":     {"call", "access", "manage", "rules"},
	// The engine stores nothing, and the simulator shares no mistakes with the gateway.
	"mask":    {"call", "token", "fields", "pii"},
	"fields":  {"call", "token", "pii"},
	"pii":     {"call", "token"},
	"onecsim": {},
}

// onlyImportedBy holds what few packages may import.
var onlyImportedBy = map[string][]string{
	// The SDK would send any string.
	"github.com/modelcontextprotocol/go-sdk": {"mcpserver"},
	"zavesa/internal/odata":                  {"odata", "infobase", "rules", "guard", "survey", "tools", "manage", "app"},
	"zavesa/internal/tools":                  {"dispatch", "app"},
	"zavesa/internal/onecsim":                {"onecsim", "app"},
}

func room(path string) (name string, ours bool) {
	name, ours = strings.CutPrefix(path, "zavesa/internal/")
	name, _, _ = strings.Cut(name, "/")
	return name, ours
}

func floor(name string) int {
	return slices.IndexFunc(floors, func(rooms []string) bool { return slices.Contains(rooms, name) })
}

func TestImportGraph(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "zavesa/internal/...").Output()
	if err != nil || !strings.Contains(string(listing), "zavesa/internal/mcpserver ") {
		t.Fatalf("go list: %v\n%s", err, listing)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, _ := room(paths[0])
		if floor(from) < 0 {
			t.Errorf("%s is on no floor", from)
		}
		for _, path := range paths[1:] {
			for prefix, importers := range onlyImportedBy {
				if strings.HasPrefix(path, prefix) && !slices.Contains(importers, from) {
					t.Errorf("%s imports %s, which only %v may", paths[0], path, importers)
				}
			}
			to, ours := room(path)
			allowed, limited := onlyImports[from]
			if ours && to != from && (floor(to) > floor(from) || limited && !slices.Contains(allowed, to)) {
				t.Errorf("%s must not import %s", paths[0], path)
			}
		}
	}
}
