// Package leafkeep signs with keys that Leafkeep holds, in such a way that a retry never costs a
// second leaf.
//
//	client, err := leafkeep.New(leafkeep.Options{Servers: []string{"a:7450", "b:7450"}, Plaintext: true})
//	key, err := client.Key(ctx, "firmware")
//	signed, err := key.Sign(ctx, image)
//
// Package verifier verifies with no daemon, and package leafkeepv1 has the generated stubs.
package leafkeep

import (
	"context"
	"crypto/rand"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"leafkeep/leafkeepv1"
)

// A Client is a connection to the replicas of one installation. It is safe for concurrent use.
//
// It is also a [grpc.ClientConnInterface], so leafkeepv1.NewKeyServiceClient(client) makes every
// other call, with the same retries and errors.
type Client struct {
	replicas        *replicas
	waitForApproval time.Duration
	onApprovalWait  func(id string)
}

// New checks the options and reads their files. It connects at the first call.
func New(options Options) (*Client, error) {
	options, err := options.completed()
	if err != nil {
		return nil, err
	}
	replicas, err := newReplicas(options)
	if err != nil {
		return nil, err
	}
	return &Client{replicas, options.WaitForApproval, options.OnApprovalWait}, nil
}

// Close ends the connections. Calls that are under way fail.
func (c *Client) Close() error { return c.replicas.close() }

// Key opens the version of a key that is primary now. It spends nothing.
func (c *Client) Key(ctx context.Context, name string) (*Key, error) {
	return c.KeyVersion(ctx, name, 0)
}

// KeyVersion opens that version of a key.
func (c *Client) KeyVersion(ctx context.Context, name string, version uint32) (*Key, error) {
	opened, err := leafkeepv1.NewSigningServiceClient(c).GetPublicKey(ctx,
		&leafkeepv1.GetPublicKeyRequest{Key: name, Version: version})
	if err != nil {
		return nil, err
	}
	return &Key{c, opened}, nil
}

// Describe gives a key's settings and versions, with what each has left. It needs the right "read".
func (c *Client) Describe(ctx context.Context, name string) (*leafkeepv1.Key, error) {
	reply, err := leafkeepv1.NewKeyServiceClient(c).GetKey(ctx, &leafkeepv1.GetKeyRequest{Key: name})
	return reply.GetKey(), err
}

// Invoke is for the generated stubs. It gives a request an id, if it can have one and has none.
func (c *Client) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	if message, ok := request.(proto.Message); ok {
		request = withID(message)
	}
	return c.run(ctx, func(connection *grpc.ClientConn) error {
		ctx, cancel := context.WithTimeout(ctx, c.replicas.patience)
		defer cancel()
		return connection.Invoke(ctx, method, request, reply, options...)
	})
}

// NewStream refuses, since a stream could not be sent again. Use [Key.SignReader].
func (c *Client) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, badRequest("a stream cannot be sent twice. Use Key.SignReader.")
}

// run repeats an attempt across the replicas, and again after each approval that it waits for.
func (c *Client) run(ctx context.Context, attempt func(*grpc.ClientConn) error) error {
	wait := c.startApprovalWait()
	for {
		err := c.replicas.run(ctx, attempt)
		id := wait.expect(err)
		if id == "" {
			return err
		}
		if err := wait.untilDecided(ctx, id); err != nil {
			return err
		}
	}
}

func withID(request proto.Message) proto.Message {
	field := request.ProtoReflect().Descriptor().Fields().ByName("request_id")
	if field == nil || request.ProtoReflect().Has(field) {
		return request
	}
	request = proto.Clone(request)
	request.ProtoReflect().Set(field, protoreflect.ValueOfString(rand.Text()))
	return request
}
