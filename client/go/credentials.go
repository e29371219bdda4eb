package leafkeep

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
)

const maxTokenSize = 32 << 10

var tokenForm = regexp.MustCompile(`^[A-Za-z0-9._~+/=-]+$`) // RFC 6750, section 2.1.

// A pipe can be read only once.
func canBeReread(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func readTLS(options Options) (*tls.Config, error) {
	ca, err := readText(options.CA)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM([]byte(ca)) {
		return nil, fmt.Errorf("%s must have a PEM block of type CERTIFICATE", options.CA)
	}
	if options.Cert == "" {
		return config, nil
	}
	cert, certErr := readText(options.Cert)
	key, keyErr := readText(options.CertKey)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair([]byte(cert), []byte(key))
	if err != nil {
		return nil, fmt.Errorf("%s and %s must be a certificate and its key, not encrypted: %w",
			options.Cert, options.CertKey, err)
	}
	// Otherwise Go holds back a certificate whose issuer the daemon does not name.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		return &pair, nil
	}
	return config, nil
}

// tokenFile is read for each call. While it is missing or empty, the last token is used.
type tokenFile struct {
	path  string
	mutex sync.Mutex
	token string
}

func (t *tokenFile) read() error {
	text, err := readText(t.path)
	if err != nil {
		return err
	}
	if text = strings.TrimSpace(text); len(text) > maxTokenSize || !tokenForm.MatchString(text) {
		return fmt.Errorf(`%s must hold one token of at most 32 KiB, with no quotes, JSON or "Bearer"`, t.path)
	}
	t.token = text
	return nil
}

func (t *tokenFile) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if canBeReread(t.path) {
		_ = t.read()
	}
	return map[string]string{"authorization": "Bearer " + t.token}, nil
}

func (*tokenFile) RequireTransportSecurity() bool { return true }
