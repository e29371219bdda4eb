package leafkeep

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Options say how to reach the daemons. A field that is left zero comes from the LEAFKEEP_
// variables of the file Config, and then from those of the environment, as for the leafkeep command.
type Options struct {
	// HOST:PORT of each replica of one installation. Calls stay with one until it fails.
	Servers []string

	// In place of TLS, for a daemon on this machine.
	Plaintext bool
	// The PEM file of the CA of the daemons' certificates.
	CA string
	// The caller's PEM files. A new connection reads them again.
	Cert, CertKey string
	// In place of those two, a file with an OIDC token. Each call reads it again.
	TokenFile string

	// A file of settings, such as `leafkeepd setup` writes.
	Config string

	// For how long to repeat a call that may pass, unless its context ends first.
	// LEAFKEEP_TIMEOUT, or 10 seconds.
	RetryFor time.Duration
	// For how long a call waits to be approved. By default, and if this is negative, it does not.
	WaitForApproval time.Duration
	// Told the id of each request that a call begins to wait for, on the call's goroutine.
	OnApprovalWait func(id string)
}

func (o Options) completed() (Options, error) {
	get, err := readVariables(o.Config)
	if err != nil {
		return o, fmt.Errorf("leafkeep: %w", err)
	}
	err = cmp.Or(o.completeServers(get), o.completeIdentity(get),
		completeTime(&o.RetryFor, get, "TIMEOUT", "10"),
		completeTime(&o.WaitForApproval, get, "WAIT_FOR_APPROVAL", "0"))
	if err != nil {
		return o, fmt.Errorf("leafkeep: %w", err)
	}
	return o, nil
}

func (o *Options) completeServers(get variables) error {
	o.Servers = slices.Clone(o.Servers)
	if len(o.Servers) == 0 {
		o.Servers = strings.Split(cmp.Or(get("SERVER"), "127.0.0.1:7450"), ",")
	}
	for i, server := range o.Servers {
		o.Servers[i] = strings.TrimPrefix(strings.TrimSpace(server), "dns:///")
		host, port, _ := net.SplitHostPort(o.Servers[i])
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || host == "" {
			return fmt.Errorf("a server is HOST:PORT, such as 127.0.0.1:7450, not %q", server)
		}
	}
	return nil
}

// An option also overrides the variables that would conflict with it.
func (o *Options) completeIdentity(get variables) error {
	hasCert, hasToken := o.Cert+o.CertKey != "", o.TokenFile != ""
	if !o.Plaintext {
		if o.CA == "" && !hasCert && !hasToken {
			text := strings.ToLower(get("PLAINTEXT"))
			o.Plaintext = slices.Contains([]string{"1", "true", "yes", "on"}, text)
			if !o.Plaintext && !slices.Contains([]string{"", "0", "false", "no", "off"}, text) {
				return fmt.Errorf("LEAFKEEP_PLAINTEXT must be 1 or 0, not %q", text)
			}
		}
		o.CA = cmp.Or(o.CA, get("CA"))
		if !hasToken {
			o.Cert, o.CertKey = cmp.Or(o.Cert, get("CERT")), cmp.Or(o.CertKey, get("CERT_KEY"))
		}
		if !hasCert {
			o.TokenFile = cmp.Or(o.TokenFile, get("TOKEN_FILE"))
		}
	}

	var given []string
	for _, file := range []struct {
		name string
		path *string
	}{{"CA", &o.CA}, {"Cert", &o.Cert}, {"CertKey", &o.CertKey}, {"TokenFile", &o.TokenFile}} {
		if *file.path == "" {
			continue
		}
		given = append(given, file.name)
		var err error
		if *file.path, err = filepath.Abs(*file.path); err != nil {
			return err
		}
	}
	if o.Plaintext {
		given = append(given, "Plaintext")
	}
	found := strings.Join(given, ", ")
	if found == "Plaintext" || found == "CA, Cert, CertKey" || found == "CA, TokenFile" {
		return nil
	}
	return errors.New("say how to connect, in Options or LEAFKEEP_ settings: either CA, Cert and CertKey, " +
		"or CA and TokenFile, or Plaintext for a daemon on this machine. Found: " + cmp.Or(found, "none of them"))
}

func completeTime(option *time.Duration, get variables, name, fallback string) error {
	if *option != 0 {
		return nil
	}
	parsed, err := time.ParseDuration(cmp.Or(get(name), fallback) + "s")
	if _, notNumber := strconv.ParseFloat(cmp.Or(get(name), fallback), 64); cmp.Or(err, notNumber) != nil || parsed < 0 {
		return fmt.Errorf("LEAFKEEP_%s must be a number of seconds", name)
	}
	*option = parsed
	return nil
}
