package leafkeep

import (
	"bytes"
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"io"
	"slices"
)

var prehashes = map[crypto.Hash]string{
	crypto.SHA224: "SHA2-224", crypto.SHA256: "SHA2-256", crypto.SHA384: "SHA2-384", crypto.SHA512: "SHA2-512",
	crypto.SHA512_224: "SHA2-512/224", crypto.SHA512_256: "SHA2-512/256",
	crypto.SHA3_224: "SHA3-224", crypto.SHA3_256: "SHA3-256", crypto.SHA3_384: "SHA3-384", crypto.SHA3_512: "SHA3-512",
}

func hashNamed(name string) crypto.Hash {
	for hash, known := range prehashes {
		if known == name {
			return hash
		}
	}
	return 0
}

// A PublicKey is one for which Go's standard library has no type.
type PublicKey struct {
	Algorithm string
	Raw       []byte
}

// Equal is what [crypto.PublicKey] asks for.
func (p *PublicKey) Equal(other crypto.PublicKey) bool {
	o, ok := other.(*PublicKey)
	return ok && p.Algorithm == o.Algorithm && bytes.Equal(p.Raw, o.Raw)
}

// Signer gives the key as a [crypto.Signer], whose calls run under ctx and with these options.
//
// With crypto.Hash(0), its Sign takes the message itself. With another hash it takes a digest,
// which only the algorithms with a pre-hash mode accept. Its Public gives the standard library's
// type where there is one, and otherwise a [*PublicKey].
func (k *Key) Signer(ctx context.Context, options ...Option) crypto.Signer {
	return signer{ctx, k, slices.Clip(options)}
}

type signer struct {
	ctx     context.Context
	key     *Key
	options []Option
}

func (s signer) Public() crypto.PublicKey {
	if known, err := x509.ParsePKIXPublicKey(s.key.SubjectPublicKeyInfo()); err == nil {
		return known
	}
	return &PublicKey{s.key.Algorithm(), s.key.PublicKey()}
}

func (s signer) Sign(_ io.Reader, message []byte, how crypto.SignerOpts) ([]byte, error) {
	options := s.options
	if how != nil && how.HashFunc() != 0 {
		name, ok := prehashes[how.HashFunc()]
		if !ok {
			return nil, badRequest("no key signs digests of %v.", how.HashFunc())
		}
		options = append(options, WithPrehash(name))
	}
	if variant, ok := how.(*ed25519.Options); ok && variant.Context != "" {
		return nil, badRequest("Ed25519ctx is not supported.")
	}
	signed, err := s.key.Sign(s.ctx, message, options...)
	if err != nil {
		return nil, err
	}
	return signed.Signature, nil
}
