package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"zavesa/internal/call"
	"zavesa/internal/mask"
	"zavesa/internal/seal"
)

// maxInput is the most that mask reads, and the longest line of scan.
const maxInput = 64 << 20

func maskCommand() *cobra.Command {
	var entity string
	cmd := &cobra.Command{
		Use:     "mask [FILE]",
		Short:   "Mask a file or standard input with a throw-away key; needs no server",
		Example: "  zavesa mask letter.txt\n  zavesa mask --entity Catalog_ФизическиеЛица < reply.json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			strictness, names, err := levelsOf(cmd)
			if err != nil {
				return err
			}
			doc, err := readInput(cmd.InOrStdin(), args)
			if err != nil {
				return err
			}
			masked, err := mask.New(strictness, names).Disposable(cmd.Context(), doc, mask.Source{Entity: entity}, seal.Generate().Derive("token"))
			if err == nil {
				_, err = cmd.OutOrStdout().Write(masked)
			}
			return err
		},
	}
	addLevelFlags(cmd)
	cmd.Flags().StringVar(&entity, "entity", "", "the OData set that the rows belong to")
	return cmd
}

func readInput(input io.Reader, args []string) ([]byte, error) {
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	doc, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if len(doc) > maxInput {
		return nil, fmt.Errorf("the input is larger than %d MiB: split it", maxInput>>20)
	}
	return doc, err
}

func addLevelFlags(cmd *cobra.Command) {
	cmd.Flags().String("strictness", "", "strict, moderate or off (by default TRUST_STRICTNESS, or strict)")
	cmd.Flags().String("names", "", "names in free text: off, balanced or aggressive (by default TRUST_NAME_DETECTION, or balanced)")
}

// levelsOf ignores TRUST_ENABLED: whoever runs these commands wants masking.
func levelsOf(cmd *cobra.Command) (strictness call.Strictness, names call.NameMode, err error) {
	settings, err := settingsOf(cmd)
	for _, warning := range settings.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "zavesa:", warning)
	}
	if err == nil {
		strictness, err = choice(cmd, "strictness", settings.Trust.Strictness, call.Strict, call.Moderate, call.Off)
	}
	if err == nil {
		names, err = choice(cmd, "names", settings.Trust.Names, call.NamesOff, call.NamesBalanced, call.NamesAggressive)
	}
	return strictness, names, err
}

func choice[T ~string](cmd *cobra.Command, name string, otherwise T, allowed ...T) (T, error) {
	flag := cmd.Flag(name)
	if !flag.Changed {
		return otherwise, nil
	}
	value := T(strings.ToLower(flag.Value.String()))
	if !slices.Contains(allowed, value) {
		return "", fmt.Errorf("--%s must be one of %v", name, allowed)
	}
	return value, nil
}
