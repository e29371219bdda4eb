// What only the Go client has. It needs the keys "lms", "slh" and "ec", and an address with no server.
package main

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"log"
	"math/big"
	"net"
	"os"
	"time"

	"google.golang.org/grpc/status"

	"leafkeep"
	"leafkeep/leafkeepv1"
	"leafkeep/verifier"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, message := context.Background(), []byte("image")
	client := must(leafkeep.New(leafkeep.Options{}))
	lms, slh := must(client.Key(ctx, "lms")), must(client.Key(ctx, "slh"))

	signer := lms.Signer(ctx)
	public := signer.Public().(*leafkeep.PublicKey)
	signature := verifier.Signature{Algorithm: public.Algorithm, PublicKey: public.Raw,
		Bytes: must(signer.Sign(nil, message, crypto.Hash(0)))}
	_, wrong := signature.Verify([]byte("other"))
	fmt.Println("leaf", *must(signature.Verify(message)), wrong == verifier.ErrNotValid)
	signature.Algorithm = "absent"
	_, wrong = signature.Verify(message)
	fmt.Println("refused", wrong != nil && wrong != verifier.ErrNotValid)

	digest := sha256.Sum256(message)
	_, err := signer.Sign(nil, digest[:], crypto.SHA256)
	fmt.Println("no pre-hash", errors.Is(err, leafkeep.ErrBadRequest))
	signature = verifier.Signature{Algorithm: slh.Algorithm(), PublicKey: slh.PublicKey(), Prehash: "SHA2-256", Context: message,
		Bytes: must(slh.Signer(ctx, leafkeep.WithContext(message)).Sign(nil, digest[:], crypto.SHA256))}
	fmt.Println("pre-hash", must(signature.Verify(digest[:])) == nil)

	_, err = client.Key(ctx, "absent")
	fmt.Println(errors.Is(err, leafkeep.ErrKeyNotFound), errors.Is(err, leafkeep.ErrUnavailable), status.Code(err))
	// Go's own library signs a certificate with a companion key, and checks it.
	ec := must(client.Key(ctx, "ec")).Signer(ctx)
	root := &x509.Certificate{IsCA: true, BasicConstraintsValid: true, SerialNumber: big.NewInt(1)}
	root = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, root, root, ec.Public(), ec))))
	fmt.Println("x509", root.CheckSignatureFrom(root) == nil)

	rotated := must(leafkeepv1.NewKeyServiceClient(client).CreateKeyVersion(ctx, &leafkeepv1.CreateKeyVersionRequest{Key: "lms"}))
	fmt.Println("version", rotated.GetKeyVersion().GetVersion())

	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	nobody := must(leafkeep.New(leafkeep.Options{Servers: []string{os.Args[1]}, RetryFor: time.Hour}))
	_, err = nobody.Key(brief, "lms")
	fmt.Println("deadline", errors.Is(err, context.DeadlineExceeded))
	must(0, client.Close())
	_, err = lms.Sign(ctx, message)
	fmt.Println("closed", errors.Is(err, net.ErrClosed))
}
