package manage

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	"zavesa/internal/access"
	"zavesa/internal/audit"
	"zavesa/internal/call"
	"zavesa/internal/seal"
	"zavesa/internal/token"
	"zavesa/internal/vault"
)

const (
	defaultPage = 100
	maxPage     = 1000
)

// An AuditQuery selects the records that match all that is set in it.
type AuditQuery struct {
	Token, SHA256             string
	User, Base, Tool, Outcome string
	// Value selects by a clear value, in any of its spellings. Like SHA256, it needs audit.hashes.
	Value string
	Rule  string
	// From is the first moment of the period, and To the first after it.
	From, To time.Time
	Limit    int
	// Before continues from [AuditPage.Next].
	Before int64
}

// An AuditPage holds records, newest first. Next is 0 on the last page.
type AuditPage struct {
	Events []AuditEvent `json:"events"`
	Next   int64        `json:"next,omitzero"`
}

// An AuditEvent is a record as one reader may see it.
type AuditEvent struct {
	Seq      int64          `json:"seq"`
	Time     time.Time      `json:"time"`
	User     string         `json:"user"`
	Role     string         `json:"role"`
	Base     string         `json:"base"`
	Tool     string         `json:"tool"`
	Outcome  string         `json:"outcome"`
	Detail   string         `json:"detail"`
	Findings []AuditFinding `json:"findings"`
}

// An AuditFinding has its hash only for a reader with audit.hashes.
type AuditFinding struct {
	SHA256 string `json:"sha256,omitzero"`
	Rule   string `json:"rule"`
	Token  string `json:"token"`
}

// Audit gives a page of the records of the actor's bases, and of those that have no base.
func (s *Service) Audit(ctx context.Context, actor call.Caller, q AuditQuery) (AuditPage, error) {
	page, err := answer(ctx, s.read, actor, AuditSearch, func(a *attempt) (AuditPage, error) { return a.search(ctx, q) })
	if err != nil || q.SHA256 == "" {
		return page, err
	}
	// A search by hash tests a guess at a value, so it leaves a trace.
	return answer(ctx, s.change, actor, AuditSearch, func(a *attempt) (AuditPage, error) {
		a.detail = "by sha256"
		return page, nil
	})
}

func (a *attempt) search(ctx context.Context, q AuditQuery) (page AuditPage, err error) {
	tokens, err := a.soughtTokens(ctx, q)
	if err != nil {
		return page, err
	}
	if q.Limit < 0 || q.Limit > maxPage || q.Before < 0 {
		return page, ErrInvalid.Saying(`limit must be from 1 to %d, and before the "next" of the previous page`, maxPage)
	}
	if len(tokens) == 0 && (q.Token != "" || q.SHA256 != "") {
		return page, nil
	}
	if user, err := access.FindUser(ctx, a.q, q.User); err == nil {
		q.User = user.Name
	} else if !errors.Is(err, access.ErrNotFound) {
		return page, err
	}
	found, err := a.Trail.Search(ctx, audit.Query{
		User: q.User, Base: tidy(q.Base), Tool: strings.TrimSpace(q.Tool), Outcome: tidy(q.Outcome), Tokens: tokens,
		Before: q.Before, Limit: cmp.Or(q.Limit, defaultPage), Visible: a.actor.Sees,
	})
	if err != nil {
		return page, err
	}
	page.Next = found.Next
	hashes := map[token.Token]string{}
	for _, e := range found.Events {
		findings := make([]AuditFinding, len(e.Findings))
		for i, f := range e.Findings {
			if findings[i], err = a.show(ctx, f, hashes); err != nil {
				return page, err
			}
		}
		page.Events = append(page.Events, AuditEvent{e.Seq, e.Time, e.User, e.Role, e.Base, e.Tool, e.Outcome, e.Detail, findings})
	}
	return page, nil
}

// soughtTokens gives the tokens that fit both the query's token and its hash.
func (a *attempt) soughtTokens(ctx context.Context, q AuditQuery) (tokens []token.Token, err error) {
	if q.SHA256 != "" {
		if !a.actor.Can(call.AuditHashes) {
			return nil, forbidden("a search by sha256 needs audit.hashes: search by token, or ask an auditor")
		}
		digest, err := hex.DecodeString(strings.TrimSpace(q.SHA256))
		if err != nil || len(digest) != sha256.Size {
			return nil, ErrInvalid.Saying("sha256 must be 64 hexadecimal digits: the digest of the value's UTF-8 bytes")
		}
		if tokens, err = a.Vault.TokensOf(ctx, [sha256.Size]byte(digest)); err != nil {
			return nil, err
		}
	}
	if q.Token == "" {
		return tokens, nil
	}
	t, ok := token.Parse("[" + strings.ToUpper(strings.Trim(q.Token, "[] \t\r\n")) + "]")
	if !ok {
		return nil, ErrInvalid.Saying("token must be one whole token, such as PERSON_7K2M9QX4AB, with or without its brackets")
	}
	if vault.IsHidden(t) || q.SHA256 != "" && !slices.Contains(tokens, t) {
		return nil, nil
	}
	return []token.Token{t}, nil
}

// show remembers in hashes what it has asked the vault.
func (a *attempt) show(ctx context.Context, f audit.Finding, hashes map[token.Token]string) (AuditFinding, error) {
	shown := AuditFinding{Rule: f.Rule, Token: f.Token}
	t, isToken := token.Parse(f.Token)
	if isToken && vault.IsHidden(t) {
		shown.Token = token.Hidden
	}
	if !isToken || !a.actor.Can(call.AuditHashes) {
		return shown, nil
	}
	if _, asked := hashes[t]; !asked {
		switch digest, err := a.Vault.Digest(ctx, t); {
		case err == nil:
			hashes[t] = hex.EncodeToString(digest[:])
		case errors.Is(err, vault.ErrUnknown), errors.Is(err, seal.ErrDamaged):
			hashes[t] = "" // the record outlives its value
		default:
			return shown, err
		}
	}
	shown.SHA256 = hashes[t]
	return shown, nil
}
