// Command sign signs a file through Leafkeep, over mutual TLS, so that no retry spends a second
// leaf. docs/guides/call-from-a-service.md says how to generate the package that it imports.
package main

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"example/sign/leafkeepv1"
)

// gRPC repeats the very same request, which is safe because it has a version and a request id.
const retryPolicy = `{"methodConfig": [{
	"name": [{"service": "leafkeep.v1.SigningService"}],
	"retryPolicy": {
		"maxAttempts": 5,
		"initialBackoff": "0.5s",
		"maxBackoff": "5s",
		"backoffMultiplier": 2,
		"retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]
	}
}]}`

var (
	server    = flag.String("server", "127.0.0.1:7450", "the daemon's address")
	caFile    = flag.String("ca", "", "the CA of the daemon's certificate")
	certFile  = flag.String("cert", "", "your certificate")
	keyFile   = flag.String("cert-key", "", "that certificate's private key")
	key       = flag.String("key", "", "the key to sign with")
	requestID = flag.String("request-id", rand.Text(), "makes it free to run the command again")
)

func connect() (*grpc.ClientConn, error) {
	certificate, err := tls.LoadX509KeyPair(*certFile, *keyFile)
	if err != nil {
		return nil, err
	}
	ca, err := os.ReadFile(*caFile)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM(ca) {
		return nil, fmt.Errorf("%s holds no PEM certificate", *caFile)
	}
	return grpc.NewClient(*server,
		grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithDefaultServiceConfig(retryPolicy))
}

func sign(ctx context.Context, client leafkeepv1.SigningServiceClient, message []byte) (*leafkeepv1.SignResponse, error) {
	// A request id counts within one key version, so fix the version before the first attempt.
	primary, err := client.GetPublicKey(ctx, &leafkeepv1.GetPublicKeyRequest{Key: *key})
	if err != nil {
		return nil, err
	}
	return client.Sign(ctx, &leafkeepv1.SignRequest{
		Key:       *key,
		Version:   primary.GetVersion(),
		Message:   message,
		RequestId: *requestID,
	})
}

func run() error {
	if flag.NArg() != 1 {
		return errors.New("name one FILE; its signature goes to FILE.sig")
	}
	message, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		return err
	}
	connection, err := connect()
	if err != nil {
		return err
	}
	defer connection.Close()

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	response, err := sign(ctx, leafkeepv1.NewSigningServiceClient(connection), message)
	if err != nil {
		return err
	}
	fmt.Printf("version %d, leaf %d\n", response.GetVersion(), response.GetLeaf())
	return os.WriteFile(flag.Arg(0)+".sig", response.GetSignature(), 0o644)
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
