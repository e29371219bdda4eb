package leafkeep

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

const (
	shortestPatience = 2 * time.Minute  // A daemon may have to build a tree before it can answer.
	silence          = 10 * time.Second // A silent daemon is then pinged, and given as long to answer.
	reconnect        = 100 * time.Millisecond
	shortestStay     = time.Second
	firstPause       = 20 * time.Millisecond
	longestPause     = 500 * time.Millisecond
)

type connection struct {
	*grpc.ClientConn
	made  time.Time
	users int // The calls under way, and the list of replicas while this is in it.
}

// replicas holds the connections to the daemons, and repeats a call across them.
type replicas struct {
	options   Options
	patience  time.Duration // For one attempt.
	token     *tokenFile
	preferred atomic.Int64

	mutex       sync.Mutex
	tls         *tls.Config
	connections []*connection // Nil once closed.
}

func newReplicas(options Options) (*replicas, error) {
	r := &replicas{options: options, patience: max(options.RetryFor, shortestPatience)}
	var err error
	if !options.Plaintext {
		r.tls, err = readTLS(options)
	}
	if err == nil && options.TokenFile != "" {
		r.token = &tokenFile{path: options.TokenFile}
		err = r.token.read()
	}
	for i := 0; err == nil && i < len(options.Servers); i++ {
		var made *connection
		if made, err = r.connect(options.Servers[i]); err == nil {
			r.connections = append(r.connections, made)
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("leafkeep: %w", err), r.close())
	}
	return r, nil
}

func (r *replicas) connect(server string) (*connection, error) {
	share := r.options.RetryFor / time.Duration(len(r.options.Servers))
	options := []grpc.DialOption{
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: reconnect, Multiplier: 1, MaxDelay: reconnect},
			MinConnectTimeout: min(max(share, time.Second), silence),
		}),
		grpc.WithIdleTimeout(time.Minute),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: silence, Timeout: silence}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(2 * maxMessageSize)),
		grpc.WithDisableRetry(),
		grpc.WithDisableServiceConfig(),
	}
	if r.tls == nil {
		// An imported secret must not pass through a proxy in the clear.
		options = append(options, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	} else {
		options = append(options, grpc.WithTransportCredentials(credentials.NewTLS(r.tls)))
	}
	if r.token != nil {
		options = append(options, grpc.WithPerRPCCredentials(r.token))
	}
	made, err := grpc.NewClient("dns:///"+server, options...)
	return &connection{made, time.Now(), 1}, err
}

func (r *replicas) close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var err error
	for _, open := range r.connections {
		err = errors.Join(err, open.Close())
	}
	r.connections = nil
	return err
}

// run gives each replica one attempt, and more for RetryFor after the first failure. Its error is
// an *Error.
func (r *replicas) run(ctx context.Context, attempt func(*grpc.ClientConn) error) error {
	count, first := len(r.options.Servers), int(r.preferred.Load())
	pause := firstPause
	var deadline time.Time
	for attempts := 1; ; attempts++ {
		index := (first + attempts - 1) % count
		err := r.try(ctx, index, attempt)
		if !errors.Is(err, ErrUnavailable) {
			return err
		}
		r.preferred.Store(int64((index + 1) % count))
		if attempts == 1 {
			deadline = time.Now().Add(r.options.RetryFor)
		}
		if attempts >= count && !time.Now().Before(deadline) {
			return err
		}
		if attempts%count == 0 {
			if ended := sleep(ctx, min(pause/2+rand.N(pause/2), time.Until(deadline))); ended != nil {
				return ownError(fmt.Errorf("%w, after: %s", ctx.Err(), err.Error()))
			}
			pause = min(2*pause, longestPause)
		}
	}
}

func (r *replicas) try(ctx context.Context, index int, attempt func(*grpc.ClientConn) error) error {
	used := r.acquire(index)
	if used == nil {
		return ownError(net.ErrClosed)
	}
	defer r.release(used)
	err := attempt(used.ClientConn)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		// A caller whose deadline is shorter than a ping's must not stay with a replica that hangs.
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			r.preferred.Store(int64((index + 1) % len(r.options.Servers)))
		}
		return ownError(ctx.Err())
	}
	failure := fromCall(err, r.options.Servers[index])
	if errors.Is(failure, ErrUnavailable) && failure.Reason != ErrOverloaded {
		r.replace(index, used)
	}
	return failure
}

func (r *replicas) acquire(index int) *connection {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.connections == nil {
		return nil
	}
	r.connections[index].users++
	return r.connections[index]
}

func (r *replicas) release(used *connection) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if used.users--; used.users == 0 {
		_ = used.Close()
	}
}

// replace connects afresh, since a load balancer steers only new connections away from a daemon
// that has lost a store. It takes up renewed certificates.
func (r *replicas) replace(index int, old *connection) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.connections == nil || r.connections[index] != old || time.Since(old.made) < shortestStay {
		return
	}
	if canBeReread(r.options.CA) {
		if renewed, err := readTLS(r.options); err == nil {
			r.tls = renewed
		}
	}
	if made, err := r.connect(r.options.Servers[index]); err == nil {
		r.connections[index] = made
		old.users--
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ownError(ctx.Err())
	case <-time.After(pause):
		return nil
	}
}
