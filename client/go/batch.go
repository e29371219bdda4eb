package leafkeep

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"leafkeep/leafkeepv1"
)

const (
	maxItems = 256
	overhead = 1024 // More than the framing of an item or of a result takes.
)

// A Message is one of those that SignAll signs.
type Message struct {
	Bytes   []byte
	Options []Option
}

// A Result has either a signature or an error.
type Result struct {
	Signed *Signed
	Err    error
}

// SignAll spends one leaf on each message, in as few calls as the limits allow. It gives each its
// own result, in order.
func (k *Key) SignAll(ctx context.Context, messages []Message) []Result {
	items := make([]*item, len(messages))
	common := rand.Text() // The daemon records ids that differ only in a position more quickly.
	for i, message := range messages {
		id := WithRequestID(fmt.Sprintf("%s-%d/%d", common, i/maxItems, i%maxItems+1))
		items[i] = newItem(message.Bytes, append([]Option{id}, message.Options...))
	}
	results := make([]Result, len(items))
	for done := 0; done < len(items); {
		batch := items[done : done+k.itemsInNextCall(items[done:])]
		switch {
		case done > 0 && errors.Is(results[done-1].Err, ErrUnavailable): // It has waited enough.
			for i, unsent := range batch {
				_, results[done+i].Err = k.accept(nil, results[done-1].Err, unsent)
			}
		case len(batch) == 1:
			results[done].Signed, results[done].Err = k.sign(ctx, batch[0])
		default:
			k.signBatch(ctx, batch, results[done:])
		}
		done += len(batch)
	}
	return results
}

// An item that is too long for a batch goes alone.
func (k *Key) itemsInNextCall(items []*item) int {
	most := min(len(items), maxItems, maxMessageSize/(int(k.opened.GetParameters().GetSignatureBytes())+overhead))
	for count, size := 0, 0; count < most; count++ {
		if size += proto.Size(items[count]) + overhead; size > maxMessageSize {
			most = count
		}
	}
	return max(most, 1)
}

// signBatch sends again only the items that may yet succeed.
func (k *Key) signBatch(ctx context.Context, items []*item, results []Result) {
	var pending []int
	for i := range items {
		pending = append(pending, i)
	}
	settle := func(i int, reply *leafkeepv1.SignResponse, err error) {
		results[i].Signed, results[i].Err = k.accept(reply, err, items[i])
	}
	sendPending := func(connection *grpc.ClientConn) error {
		request := &leafkeepv1.BatchSignRequest{Key: k.Name(), Version: k.Version()}
		for _, i := range pending {
			request.Items = append(request.Items, items[i])
		}
		ctx, cancel := context.WithTimeout(ctx, k.client.replicas.patience)
		defer cancel()
		reply, err := leafkeepv1.NewSigningServiceClient(connection).BatchSign(ctx, request)
		if err != nil {
			return err
		}
		if len(reply.GetResults()) != len(pending) {
			return withoutReason(codes.Internal, "the daemon's reply does not match the batch.")
		}
		for position, result := range reply.GetResults() {
			settle(pending[position], result.GetResponse(), errorOf(result))
		}
		pending = slices.DeleteFunc(pending, func(i int) bool { return !errors.Is(results[i].Err, ErrUnavailable) })
		if len(pending) > 0 {
			return results[pending[0]].Err
		}
		return nil
	}

	wait := k.client.startApprovalWait()
	for len(pending) > 0 {
		err := k.client.replicas.run(ctx, sendPending)
		for _, i := range pending {
			settle(i, nil, err)
		}
		// The user learns of all the requests before the first wait.
		awaited := make([]string, len(items))
		for i := range items {
			awaited[i] = wait.expect(results[i].Err)
		}
		pending = nil
		for i, id := range awaited {
			if id == "" {
				continue
			}
			if err := wait.untilDecided(ctx, id); err != nil {
				settle(i, nil, err)
			} else {
				pending = append(pending, i)
			}
		}
	}
}

func errorOf(result *leafkeepv1.BatchSignResponse_Result) error {
	if result.GetResponse() != nil {
		return nil
	}
	failure := result.GetError()
	return &Error{Code: codes.Code(failure.GetCode()), Reason: Reason(failure.GetReason()),
		ApprovalID: failure.GetApprovalId(), text: failure.GetMessage()}
}
