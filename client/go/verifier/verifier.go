// Package verifier verifies a hash-based signature with no daemon, through the library in
// Leafkeep's packages. Unlike the client, it needs cgo.
package verifier

/*
#cgo pkg-config: leafkeep-verifier-c
#include <leafkeep/verifier.h>
*/
import "C"

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"strings"
	"unsafe"
)

// ErrNotValid is the error for a signature that is wrong, and for a malformed signature or key.
// Any other error says that the question was wrong, or that the message could not be read.
var ErrNotValid = errors.New("leafkeep: the signature is not valid")

// A Signature is all that a verifier needs but the message.
type Signature struct {
	Algorithm string // Such as "XMSS-SHA2_16_256".
	PublicKey []byte // In the scheme's raw encoding, as is Bytes.
	Bytes     []byte
	// Those of FIPS 205. With a Prehash, such as "SHA2-256", the message is that digest.
	Context []byte
	Prehash string
}

// Verify returns no error only if the signature is valid. For a stateful key, it gives the leaf.
func (s Signature) Verify(message []byte) (leaf *uint64, err error) {
	return s.VerifyReader(bytes.NewReader(message))
}

// VerifyReader does the same in constant memory.
func (s Signature) VerifyReader(message io.Reader) (leaf *uint64, err error) {
	if strings.ContainsRune(s.Algorithm+s.Prehash, 0) {
		return nil, errors.New("leafkeep: a name holds a zero byte")
	}
	verifier := s.start()
	_, err = io.Copy(pieces{verifier}, message)
	var details C.struct_leafkeep_details
	valid := C.leafkeep_verifier_finish(verifier, &details)
	switch refusal := C.GoString(&details.refusal[0]); {
	case err != nil:
		return nil, err
	case refusal != "":
		return nil, errors.New("leafkeep: " + refusal)
	case !bool(valid):
		return nil, ErrNotValid
	case bool(details.has_leaf):
		return new(uint64(details.leaf)), nil
	}
	return nil, nil
}

func (s Signature) start() *C.struct_leafkeep_verifier {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pin := func(data []byte) *C.uint8_t {
		if len(data) == 0 {
			return nil
		}
		pinner.Pin(&data[0])
		return (*C.uint8_t)(&data[0])
	}
	text := func(name string) *C.char { return (*C.char)(unsafe.Pointer(pin([]byte(name + "\x00")))) }
	return C.leafkeep_verifier_start(&C.struct_leafkeep_signature{
		algorithm: text(s.Algorithm), prehash: text(s.Prehash),
		public_key: pin(s.PublicKey), public_key_size: C.size_t(len(s.PublicKey)),
		signature: pin(s.Bytes), signature_size: C.size_t(len(s.Bytes)),
		context: pin(s.Context), context_size: C.size_t(len(s.Context)),
	})
}

type pieces struct{ verifier *C.struct_leafkeep_verifier }

func (p pieces) Write(piece []byte) (int, error) {
	C.leafkeep_verifier_update(p.verifier, (*C.uint8_t)(unsafe.SliceData(piece)), C.size_t(len(piece)))
	return len(piece), nil
}
