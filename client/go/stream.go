package leafkeep

import (
	"context"
	"crypto"
	_ "crypto/sha256" // For crypto.Hash.New.
	_ "crypto/sha512"
	"io"
	"os"
	"time"

	"google.golang.org/grpc"

	"leafkeep/leafkeepv1"
)

const (
	chunkSize     = 256 << 10
	maxStreamSize = 64 << 30
)

// SignFile spends one leaf on the content of a regular file, in memory that does not grow with it.
func (k *Key) SignFile(ctx context.Context, path string, options ...Option) (*Signed, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, badRequest("%s is not a regular file. Read it, and use Sign.", path)
	}
	size := info.Size()
	if size <= k.longestWhole() { // The files of /proc are longer than they say.
		whole, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		return k.Sign(ctx, whole, options...)
	}
	return k.SignReader(ctx, file, size, options...)
}

// SignReader does the same for the first size bytes of message. It may read them several times.
func (k *Key) SignReader(ctx context.Context, message io.ReaderAt, size int64, options ...Option) (*Signed, error) {
	if size < 0 {
		return nil, badRequest("the size is negative.")
	}
	if size > k.longestWhole() {
		return k.signLong(ctx, message, size, newItem(nil, options))
	}
	whole := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(message, 0, size), whole); err != nil {
		return nil, err
	}
	return k.Sign(ctx, whole, options...)
}

func (k *Key) signLong(ctx context.Context, message io.ReaderAt, size int64, i *item) (*Signed, error) {
	own := k.opened.GetParameters().GetOwnPrehash()
	hash := crypto.SHA256
	switch {
	case i.Prehash != "" || size > maxStreamSize:
		return nil, badRequest("a message of %d bytes is too long. Sign its digest.", size)
	case own != "":
		hash = hashNamed(own)
	case k.isStateless():
		return nil, badRequest("%s signs at most 15 MiB. Sign a digest.", k.Algorithm())
	case len(i.Context) > 0 || i.FixedWidth:
		return nil, badRequest("%s takes no context and no fixed width.", k.Algorithm())
	}
	digest := hash.New()
	if err := eachChunk(ctx, message, size, func(chunk []byte) bool {
		digest.Write(chunk)
		return true
	}); err != nil {
		return nil, err
	}
	if own != "" {
		i.Prehash = own
		setMessage(i, digest.Sum(nil))
		return k.sign(ctx, i)
	}

	header := &leafkeepv1.SignStreamRequest_Header{Key: k.Name(), Version: k.Version(),
		RequestId: i.RequestId, Sha256: digest.Sum(nil), Size: new(uint64(size)), Labels: i.Labels}
	var reply *leafkeepv1.SignStreamResponse
	err := k.client.run(ctx, func(connection *grpc.ClientConn) (err error) {
		reply, err = sendStream(ctx, connection, header, message, k.client.replicas.patience)
		return err
	})
	return k.accept(reply.GetResponse(), err, i)
}

// sendStream gives up once no chunk has gone for that long. Pings would not show it.
func sendStream(ctx context.Context, connection *grpc.ClientConn, header *leafkeepv1.SignStreamRequest_Header,
	message io.ReaderAt, patience time.Duration) (*leafkeepv1.SignStreamResponse, error) {
	sending, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(patience, cancel)
	defer watchdog.Stop()

	stream, err := leafkeepv1.NewSigningServiceClient(connection).SignStream(sending)
	if err != nil {
		return nil, err
	}
	// If a Send fails, CloseAndRecv tells why.
	if stream.Send(&leafkeepv1.SignStreamRequest{Frame: &leafkeepv1.SignStreamRequest_Header_{Header: header}}) == nil {
		if err := eachChunk(ctx, message, int64(header.GetSize()), func(chunk []byte) bool {
			watchdog.Reset(patience)
			return stream.Send(&leafkeepv1.SignStreamRequest{Frame: &leafkeepv1.SignStreamRequest_Chunk{Chunk: chunk}}) == nil
		}); err != nil {
			return nil, err
		}
	}
	return stream.CloseAndRecv()
}

// eachChunk stops early if take returns false.
func eachChunk(ctx context.Context, message io.ReaderAt, size int64, take func([]byte) bool) error {
	reader := io.NewSectionReader(message, 0, size)
	for left := size; left > 0; left -= chunkSize {
		if ctx.Err() != nil {
			return ownError(ctx.Err())
		}
		chunk := make([]byte, min(left, chunkSize)) // gRPC may keep it.
		if _, err := io.ReadFull(reader, chunk); err != nil {
			return ownError(err)
		}
		if !take(chunk) {
			break
		}
	}
	return nil
}
