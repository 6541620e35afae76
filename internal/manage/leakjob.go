package manage

import (
	"context"
	"time"

	"zavesa/internal/call"
	"zavesa/internal/survey"
)

// A LeakJob is a base's last leak check on this node. StartedAt is zero if there was none.
type LeakJob struct {
	StartedAt time.Time
	Running   bool
	// Done of All sets have been sampled; All is 0 until the base's schema has come.
	Done, All int
	// Once it has ended, it has a Report or an Err, which [Russian] can word.
	Report survey.Report
	Err    error
}

// StartLeaks starts [Service.Leaks] in the background, unless it runs already. [Service.AddRule] accepts a leak's rule.
func (s *Service) StartLeaks(ctx context.Context, actor call.Caller, id string) error {
	return s.read(ctx, actor, BaseLeaks.on(id), func(a *attempt) error {
		if _, err := a.client(ctx); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if last := s.leakJobs[a.action.base]; last == nil || !last.Running {
			job := &LeakJob{StartedAt: now(), Running: true}
			s.leakJobs[a.action.base] = job
			s.inBackground(func(ctx context.Context) { s.runLeakJob(ctx, actor, id, job) })
		}
		return nil
	})
}

func (s *Service) runLeakJob(ctx context.Context, actor call.Caller, id string, job *LeakJob) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Hour)
	defer cancel()
	var report survey.Report
	err := safely(func() (err error) {
		report, err = s.Leaks(ctx, actor, id, func(done, all int) {
			s.mu.Lock()
			defer s.mu.Unlock()
			job.Done, job.All = done, all
		})
		return err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	job.Running, job.Report, job.Err = false, report, err
}

// LeakJob tells how far the base's leak check is.
func (s *Service) LeakJob(ctx context.Context, actor call.Caller, id string) (LeakJob, error) {
	return answer(ctx, s.read, actor, BaseLeaks.on(id), func(a *attempt) (LeakJob, error) {
		_, err := a.findBase(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		if job := s.leakJobs[a.action.base]; job != nil {
			return *job, err
		}
		return LeakJob{}, err
	})
}
