package cli

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"
)

// A serverEntry is a server in the settings of an MCP client.
type serverEntry struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// printClientSettings prints what to paste into each assistant.
func printClientSettings(out io.Writer, url, key string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	desktop := "Claude Desktop, in claude_desktop_config.json"
	if strings.Contains(program, "go-build") {
		desktop += ` (this path is in Go's build cache; for a lasting one, "go install ./cmd/zavesa")`
	}
	endpoint, headers := url+"/mcp", map[string]string{"Authorization": "Bearer " + key}
	fmt.Fprintf(out, "\nClaude Code:\n\n  claude mcp add --transport http zavesa %s --header \"Authorization: Bearer %s\"\n", endpoint, key)
	for _, client := range []struct {
		title, member string
		entry         serverEntry
	}{
		{desktop, "mcpServers", serverEntry{Command: program, Args: []string{"connect", "--url", url}, Env: map[string]string{keyVariable: key}}},
		{"Cursor, in .cursor/mcp.json", "mcpServers", serverEntry{URL: endpoint, Headers: headers}},
		{"VS Code, in .vscode/mcp.json", "servers", serverEntry{Type: "http", URL: endpoint, Headers: headers}},
	} {
		settings, err := json.Marshal(map[string]map[string]serverEntry{client.member: {"zavesa": client.entry}})
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "\n%s:\n\n  %s\n", client.title, settings)
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[\pL\d_./:-]+$`)

// shellWord quotes a path for a command that a person will paste.
func shellWord(path string) string {
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	default:
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
}
