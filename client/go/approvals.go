package leafkeep

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"

	"leafkeep/leafkeepv1"
)

const (
	firstPoll   = 100 * time.Millisecond
	slowestPoll = time.Second
)

// approvalWait is the time that one call has for all of its approvals.
type approvalWait struct {
	client   *Client
	deadline time.Time
	told     map[string]bool
}

func (c *Client) startApprovalWait() approvalWait {
	return approvalWait{c, time.Now().Add(c.waitForApproval), map[string]bool{}}
}

// expect returns the request to wait for because of err, or "". It tells the user of each.
func (w approvalWait) expect(err error) string {
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal.ApprovalID == "" || !time.Now().Before(w.deadline) {
		return ""
	}
	if !w.told[refusal.ApprovalID] && w.client.onApprovalWait != nil {
		w.client.onApprovalWait(refusal.ApprovalID)
	}
	w.told[refusal.ApprovalID] = true
	return refusal.ApprovalID
}

// untilDecided returns nil when it is time to repeat the call, which then tells how things stand.
func (w approvalWait) untilDecided(ctx context.Context, id string) error {
	keys := leafkeepv1.NewKeyServiceClient(w.client)
	for pause := firstPoll; time.Now().Before(w.deadline); pause = min(2*pause, slowestPoll) {
		if err := sleep(ctx, min(pause, time.Until(w.deadline))); err != nil {
			return err
		}
		reply, err := keys.GetApproval(ctx, &leafkeepv1.GetApprovalRequest{Id: id})
		switch {
		case errors.Is(err, ErrUnavailable):
			continue
		case errors.Is(err, Reason("APPROVAL_NOT_FOUND")): // A restore has taken it away.
			return nil
		case err != nil:
			return err
		}
		switch approval := reply.GetApproval(); approval.GetState() {
		case leafkeepv1.ApprovalState_APPROVAL_STATE_WAITING:
		case leafkeepv1.ApprovalState_APPROVAL_STATE_DENIED:
			return refuse(codes.FailedPrecondition, ErrApprovalClosed,
				"approval request %s was denied by %s.", id, approval.GetDeniedBy())
		case leafkeepv1.ApprovalState_APPROVAL_STATE_EXPIRED:
			return refuse(codes.FailedPrecondition, ErrApprovalClosed, "approval request %s has expired. Ask again.", id)
		default:
			return nil
		}
	}
	return nil
}
