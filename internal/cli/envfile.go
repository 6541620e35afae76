package cli

import (
	"os"

	"github.com/spf13/cobra"

	"zavesa/internal/config"
)

// addEnvFile lets every command take the settings that a service runs with.
func addEnvFile(root *cobra.Command) {
	path := root.PersistentFlags().String("env-file", "", "a file of settings, NAME=VALUE on each line; it overrides the environment")
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		if *path == "" {
			return nil
		}
		return loadEnvFile(*path)
	}
}

func loadEnvFile(path string) error {
	variables, err := config.ReadEnvFile(path)
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return err
}
