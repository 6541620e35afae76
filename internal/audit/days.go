package audit

import (
	"context"
	"database/sql"
	"time"

	"zavesa/internal/store"
)

// A Measure is one thing that is counted, such as the masked values of a type.
type Measure struct{ Kind, Name string }

// A Tally is how much of a measure a base had in a day.
type Tally struct {
	// Day is in [time.DateOnly], by the gateway's clock.
	Day, Base string
	Measure
	Amount int64
}

// RollUp adds some of the records that are not counted yet to the days' tallies, and
// says whether there are more. Nodes may do it at once: each record is counted by one.
//
// It runs behind the trail, so that a call never waits for it.
func (t *Trail) RollUp(ctx context.Context, measure func(e Event, count func(Measure))) (more bool, err error) {
	const mostRecords = 1000
	var mark int64
	if err := t.store.Reader().QueryRowContext(ctx, `SELECT seq FROM audit_days_mark`).Scan(&mark); err != nil {
		return false, err
	}
	amounts, last, records := map[Tally]int64{}, mark, 0
	err = store.Each(ctx, t.store.Reader(), func(row *sql.Rows) error {
		r, err := scanRecord(row)
		if err != nil {
			return err
		}
		day := time.UnixMilli(r.at).Format(time.DateOnly)
		measure(r.event(), func(m Measure) { amounts[Tally{Day: day, Base: r.base, Measure: m}]++ })
		last, records = r.seq, records+1
		return nil
	}, `SELECT `+columns+` FROM audit_records WHERE seq > $1 ORDER BY seq LIMIT $2`, mark, mostRecords)
	if err != nil || records == 0 {
		return false, err
	}
	more = records == mostRecords
	err = t.store.Write(ctx, func(tx *sql.Tx) error {
		moved, err := tx.ExecContext(ctx, `UPDATE audit_days_mark SET seq = $1 WHERE seq = $2`, last, mark)
		if err != nil {
			return err
		}
		if rows, err := moved.RowsAffected(); err != nil || rows == 0 {
			more = true
			return err
		}
		return addTallies(ctx, tx, amounts)
	})
	return more, err
}

func addTallies(ctx context.Context, tx *sql.Tx, amounts map[Tally]int64) error {
	for key, amount := range amounts {
		_, err := tx.ExecContext(ctx, `
			INSERT INTO audit_days (day, base, kind, name, amount) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (day, base, kind, name) DO UPDATE SET amount = audit_days.amount + excluded.amount`,
			key.Day, key.Base, key.Kind, key.Name, amount)
		if err != nil {
			return err
		}
	}
	return nil
}

// Tallies gives what has been rolled up, from the day of since on.
func (t *Trail) Tallies(ctx context.Context, since time.Time) (found []Tally, err error) {
	err = store.Each(ctx, t.store.Reader(), func(row *sql.Rows) error {
		var tally Tally
		err := row.Scan(&tally.Day, &tally.Base, &tally.Kind, &tally.Name, &tally.Amount)
		found = append(found, tally)
		return err
	}, `SELECT day, base, kind, name, amount FROM audit_days WHERE day >= $1`, since.Local().Format(time.DateOnly))
	return found, err
}
