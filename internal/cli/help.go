package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

var completionExamples = map[string]string{
	"bash":       "  zavesa completion bash > /etc/bash_completion.d/zavesa",
	"fish":       "  zavesa completion fish > ~/.config/fish/completions/zavesa.fish",
	"powershell": "  zavesa completion powershell | Out-String | Invoke-Expression",
	"zsh":        `  zavesa completion zsh > "${fpath[1]}/_zavesa"`,
}

// completeHelp gives examples to cobra's own commands, and to each group those of its members.
func completeHelp(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		var examples []string
		for _, member := range cmd.Commands() {
			if cmd.Name() == "completion" {
				member.Example = completionExamples[member.Name()]
			}
			if !member.Hidden {
				examples = append(examples, member.Example)
			}
		}
		if cmd.Example == "" {
			cmd.Example = strings.Join(examples, "\n")
		}
	}
}
