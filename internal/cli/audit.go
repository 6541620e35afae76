package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"zavesa/internal/app"
)

func auditVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "verify",
		Short:   "Check that no audit record was changed or removed",
		Example: "  zavesa audit verify --data /var/lib/zavesa",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withGateway(cmd, app.Options{MustExist: true}, func(ctx context.Context, gateway *app.Gateway) error {
				summary, err := gateway.Trail.Verify(ctx)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "The audit chain holds: %d records, the last is number %d\n", summary.Records, summary.LastSeq)
				}
				return err
			})
		},
	}
}
