package app_test

import (
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// floors go from the ground up. A package imports only from its own floor and those below.
var floors = [][]string{
	{"call", "config", "seal", "store", "token", "license", "odata", "upstream", "roots"},
	{"mask", "fields", "pii", "sums"},
	{"access", "infobase", "audit", "vault", "rules", "operation", "recipe", "relay", "metrics"},
	{"egress", "guard", "query", "survey", "gate"},
	{"dispatch", "tools", "manage", "draft", "search"},
	{"mcpserver", "console", "admin", "bridge", "llmproxy", "webguard"},
	{"app", "cli", "onecsim", "winservice"},
}

// onlyImports holds the packages that may import less than their floor allows.
var onlyImports = map[string][]string{
	// A transport has no way to data but a value that egress made.
	"mcpserver": {"call", "egress", "bridge"},
	"llmproxy":  {"roots", "call", "egress", "token"},
	"bridge":    {"roots"},
	"admin":     {"call", "access", "manage", "rules", "operation", "draft", "recipe"},
	"console":   {"call", "access", "manage", "rules", "operation", "draft", "relay", "pii", "token"},
	// The engine stores nothing, and the simulator shares no mistakes with the gateway.
	"mask":     {"call", "token", "fields", "pii"},
	"fields":   {"call", "token", "pii"},
	"pii":      {"call", "token"},
	"onecsim":  {},
	"upstream": {"call", "roots"},
}

// onlyImportedBy holds what few packages may import.
var onlyImportedBy = map[string][]string{
	// The SDK would send any string.
	"github.com/modelcontextprotocol/go-sdk": {"mcpserver"},
	"zavesa/internal/odata":                  {"odata", "infobase", "rules", "operation", "recipe", "search", "guard", "query", "gate", "survey", "draft", "tools", "manage", "app"},
	"zavesa/internal/gate":                   {"draft", "tools", "manage", "app"},
	"zavesa/internal/license":                {"config", "manage", "app"},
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

// onlyWrittenIn holds the code that can send something, and the folders or files that may have it.
var onlyWrittenIn = map[string][]string{
	`http\.(NewRequest|Post|Get|Head)\w*\(|net\.Dial`: {"odata/client.go", "odata/pool.go", "gate/", "bridge/", "mcpserver/mcptest/", "llmproxy/ollama.go", "upstream/"},
	`http\.Method(Post|Put|Patch|Delete)`:             {"gate/", "admin/", "mcpserver/", "bridge/", "onecsim/", "webguard/", "llmproxy/exchange.go", "upstream/"},
	`\.(Admit|Send)\(ctx`:                             {"draft/apply.go"},
	`\.Write\(ctx, [^f]`:                              {"gate/"},
}

func TestOnlyTheGateSendsAWrite(t *testing.T) {
	found := map[string]bool{}
	must(t, fs.WalkDir(os.DirFS(".."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		code, err := os.ReadFile("../" + path)
		for pattern, places := range onlyWrittenIn {
			if match := regexp.MustCompile(pattern).Find(code); match != nil {
				found[pattern] = true
				if !slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(path, place) }) {
					t.Errorf("%s has %s, which only %v may", path, match, places)
				}
			}
		}
		return err
	}))
	if len(found) != len(onlyWrittenIn) {
		t.Errorf("only these patterns match anything: %v", found)
	}
}
