// Command sign signs a file through Leafkeep, over TLS, so that no retry spends a second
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
	"strings"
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
	token     = flag.String("token-file", "", "an OIDC token, in place of those two")
	key       = flag.String("key", "", "the key to sign with")
	requestID = flag.String("request-id", rand.Text(), "makes it free to run the command again")
)

// A tokenFile is read for each call, since its issuer replaces it before it expires.
type tokenFile string

func (path tokenFile) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	text, err := os.ReadFile(string(path))
	return map[string]string{"authorization": "Bearer " + strings.Trim(string(text), "\ufeff \r\n")}, err
}

func (tokenFile) RequireTransportSecurity() bool { return true }

func connect() (*grpc.ClientConn, error) {
	ca, err := os.ReadFile(*caFile)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM(ca) {
		return nil, fmt.Errorf("%s holds no PEM certificate", *caFile)
	}
	options := []grpc.DialOption{grpc.WithDefaultServiceConfig(retryPolicy)}
	if (*token == "") == (*certFile == "") {
		return nil, errors.New("give either --cert and --cert-key, or --token-file")
	}
	if *token != "" {
		options = append(options, grpc.WithPerRPCCredentials(tokenFile(*token)))
	} else {
		certificate, err := tls.LoadX509KeyPair(*certFile, *keyFile)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return grpc.NewClient(*server, append(options, grpc.WithTransportCredentials(credentials.NewTLS(config)))...)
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
