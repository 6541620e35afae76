package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// readByHand are the settings that have no tag in [Settings]; the last two are the bridge's.
var readByHand = []string{"ZAVESA_LICENSE_KEY", "ZAVESA_LOG_LEVEL", "ZAVESA_OLLAMA_URL", "ZAVESA_OLLAMA_MODELS", "ZAVESA_KEY", "ZAVESA_URL"}

// misspelt warns of names that look like settings and are none: a typo would leave TLS or retention off in silence.
func misspelt(variables map[string]string) (warnings []string) {
	known := slices.Clone(readByHand)
	tagged, _ := env.GetFieldParams(&Settings{}) // the same tags have just been parsed
	for _, field := range tagged {
		known = append(known, field.Key)
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if strings.HasPrefix(strings.ToUpper(name), "ZAVESA_") && !strings.HasPrefix(name, "ZAVESA_TEST_") && !slices.Contains(known, name) {
			warnings = append(warnings, name+" is not a setting, and is ignored: check its spelling")
		}
	}
	return warnings
}
