// Zavesa is a gateway between AI assistants and 1C:Enterprise that masks personal data.
package main

import (
	"os"

	"zavesa/internal/cli"
)

func main() { os.Exit(cli.Main()) }
