package leafkeep

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"hash/crc32"
	"maps"

	"google.golang.org/grpc/codes"

	"leafkeep/leafkeepv1"
)

const (
	maxMessageSize   = 4 << 20 // Also of a batch, and of its reply.
	maxStatelessSize = 15 << 20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Key is one version of a key. It stays with that version, so a promotion between two attempts
// cannot cost a second leaf. Open it again to follow a promotion. It is safe for concurrent use.
type Key struct {
	client *Client
	opened *leafkeepv1.GetPublicKeyResponse
}

// Name is that of the key.
func (k *Key) Name() string { return k.opened.GetKey() }

// Version is never 0.
func (k *Key) Version() uint32 { return k.opened.GetVersion() }

// Algorithm names the parameter set, such as "XMSS-SHA2_16_256".
func (k *Key) Algorithm() string { return k.opened.GetAlgorithm() }

// PublicKey is in the scheme's raw encoding.
func (k *Key) PublicKey() []byte { return bytes.Clone(k.opened.GetPublicKey()) }

// SubjectPublicKeyInfo is the public key in DER. A research scheme has none.
func (k *Key) SubjectPublicKeyInfo() []byte { return bytes.Clone(k.opened.GetSubjectPublicKeyInfo()) }

// Signed is a signature, and what it cost.
type Signed struct {
	Signature []byte // In the scheme's raw encoding.
	Version   uint32
	Leaf      *uint64 // Of a stateful key.
	Remaining *uint64 // Nil if the key has no limit.
	Replayed  bool    // An earlier attempt had spent the leaf.
	RequestID string
}

type item = leafkeepv1.BatchSignRequest_Item

// An Option adds to a message that is signed or verified.
type Option func(*item)

// WithRequestID takes the place of a random id, which covers only the retries of one call. An id
// that you store with the key's version also covers a crash.
func WithRequestID(id string) Option { return func(i *item) { i.RequestId = id } }

// WithLabels adds notes for the ledger and for approvers. A retry must have the same.
func WithLabels(labels map[string]string) Option {
	return func(i *item) { maps.Copy(i.Labels, labels) }
}

// WithContext gives the context string of FIPS 204 and 205.
func WithContext(context []byte) Option { return func(i *item) { i.Context = context } }

// WithPrehash says that the message is a digest by that function, such as "SHA2-256".
func WithPrehash(hash string) Option { return func(i *item) { i.Prehash = hash } }

// WithFixedWidth has an ECDSA signature as r and s, in place of DER.
func WithFixedWidth() Option { return func(i *item) { i.FixedWidth = true } }

func newItem(message []byte, options []Option) *item {
	made := &item{Labels: map[string]string{}}
	for _, option := range options {
		option(made)
	}
	if made.RequestId == "" {
		made.RequestId = rand.Text()
	}
	setMessage(made, message)
	return made
}

func setMessage(i *item, message []byte) {
	i.Message, i.MessageCrc32C = message, new(crc32.Checksum(message, castagnoli))
}

// Sign spends one leaf.
func (k *Key) Sign(ctx context.Context, message []byte, options ...Option) (*Signed, error) {
	return k.sign(ctx, newItem(message, options))
}

// Verify asks the daemon, for a message of at most 4 MiB. It returns ErrNotValid for a signature
// that is wrong or malformed. Package verifier needs no daemon.
func (k *Key) Verify(ctx context.Context, message, signature []byte, options ...Option) error {
	if max(len(message), len(signature)) > maxMessageSize {
		return badRequest("the daemon verifies up to 4 MiB. Use package verifier.")
	}
	asked := newItem(nil, options)
	reply, err := leafkeepv1.NewSigningServiceClient(k.client).Verify(ctx, &leafkeepv1.VerifyRequest{
		Algorithm: k.Algorithm(), PublicKey: k.opened.GetPublicKey(), Message: message, Signature: signature,
		Context: asked.Context, Prehash: asked.Prehash, FixedWidth: asked.FixedWidth,
	})
	if err == nil && !reply.GetValid() {
		return ErrNotValid
	}
	return err
}

// ErrNotValid is what Verify says of a signature that is wrong or malformed.
var ErrNotValid = errors.New("leafkeep: the signature is not valid")

func (k *Key) isStateless() bool {
	return k.opened.GetParameters().GetUsage() == leafkeepv1.Usage_USAGE_STATELESS
}

func (k *Key) longestWhole() int64 {
	if k.isStateless() {
		return maxStatelessSize
	}
	return maxMessageSize
}

func (k *Key) sign(ctx context.Context, i *item) (*Signed, error) {
	if size := int64(len(i.Message)); size > k.longestWhole() {
		return k.signLong(ctx, bytes.NewReader(i.Message), size, i)
	}
	reply, err := leafkeepv1.NewSigningServiceClient(k.client).Sign(ctx, &leafkeepv1.SignRequest{
		Key: k.Name(), Version: k.Version(), Message: i.Message, MessageCrc32C: i.MessageCrc32C,
		RequestId: i.RequestId, Context: i.Context, Prehash: i.Prehash, Labels: i.Labels, FixedWidth: i.FixedWidth,
	})
	return k.accept(reply, err, i)
}

func (k *Key) accept(reply *leafkeepv1.SignResponse, err error, i *item) (*Signed, error) {
	if err == nil && crc32.Checksum(reply.GetSignature(), castagnoli) != reply.GetSignatureCrc32C() {
		err = withoutReason(codes.DataLoss, "the signature was damaged on its way here.")
	}
	if err != nil {
		failure := *fromCall(err, "") // Several items may share one.
		failure.Version, failure.RequestID = k.Version(), i.RequestId
		return nil, &failure
	}
	return &Signed{reply.Signature, reply.Version, reply.Leaf, reply.Remaining, reply.Replayed, i.RequestId}, nil
}
