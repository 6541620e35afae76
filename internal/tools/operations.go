package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"zavesa/internal/call"
	"zavesa/internal/draft/compose"
	"zavesa/internal/egress"
	"zavesa/internal/odata"
	"zavesa/internal/operation"
)

// Operations offers the named operations of the allowlist, on the developers' door.
type Operations struct{ *Box }

// List gives the operations that the caller could propose on some base.
func (s Operations) List(ctx context.Context, caller call.Caller, door call.Door) (offered []call.Tool, err error) {
	if door != call.DevDoor || !caller.Can(call.DraftsCreate) {
		return nil, nil
	}
	all, err := operation.List(ctx, s.Gate.Store.Reader())
	if err != nil {
		return nil, err
	}
	bases, err := s.Bases.List(ctx)
	for _, op := range all {
		var ids []string
		for _, base := range bases {
			if caller.Sees(base.ID) && operation.Covers(op.Bases, base.ID) {
				ids = append(ids, base.ID)
			}
		}
		arguments, broken := op.Arguments(op.Schema)
		if !op.Enabled || len(ids) == 0 || broken != nil {
			continue
		}
		tool := call.Tool{Name: op.Name, Description: strings.TrimSpace(op.Description + "\nСоздаёт черновик, который утверждает человек; исход покажет onec_draft_status.")}
		if tool.InputSchema, broken = arguments.InputSchema(ids); broken == nil {
			offered = append(offered, tool)
		}
	}
	return offered, err
}

// Find gives an operation, even a disabled one: its refusal says why.
func (s Operations) Find(ctx context.Context, door call.Door, name string) (*Tool, error) {
	if door != call.DevDoor {
		return nil, nil
	}
	op, err := operation.Get(ctx, s.Gate.Store.Reader(), name)
	if errors.Is(err, operation.ErrNotFound) || op.IsBuiltIn() {
		return nil, nil
	}
	return &Tool{Tool: call.Tool{Name: name}, Needs: call.DraftsCreate, Run: s.run}, err
}

func (s Operations) run(ctx context.Context, o *egress.Outcome) error {
	arguments, _ := odata.ParseObject(o.Arguments)
	allowed, err := s.allow(ctx, o, arguments.Text(operation.BaseArgument), o.Tool)
	if flaw := call.CheckArguments(o.Arguments); err != nil || flaw != nil {
		if arguments == nil {
			return cmp.Or(flaw, err)
		}
		return cmp.Or(err, flaw)
	}
	if allowed.Base.URL == "" {
		return errNoURL
	}
	delete(arguments, operation.BaseArgument)
	schema, err := allowed.Operation.Arguments(allowed.Operation.Schema)
	if err != nil {
		return err
	}
	check := s.Guard.Begin(o.Caller, allowed.Base.ID, nil, nil)
	composer := compose.Composer{Base: allowed.Base.ID, Route: allowed.Route(), Check: check}
	content, err := composer.Named(ctx, allowed.Operation, schema, arguments)
	if err != nil {
		return err
	}
	return s.propose(ctx, o, content)
}
