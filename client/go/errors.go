package leafkeep

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A Reason says why a call was refused. Test for one with [errors.Is].
type Reason string

func (r Reason) Error() string { return string(r) }

// The reasons that a signing service is likely to act on. docs/api.md lists them all.
const (
	ErrApprovalClosed   Reason = "APPROVAL_CLOSED"
	ErrApprovalRequired Reason = "APPROVAL_REQUIRED"
	ErrBadRequest       Reason = "BAD_REQUEST"
	ErrChecksumMismatch Reason = "CHECKSUM_MISMATCH"
	ErrKeyDestroyed     Reason = "KEY_DESTROYED"
	ErrKeyDisabled      Reason = "KEY_DISABLED"
	ErrKeyExhausted     Reason = "KEY_EXHAUSTED"
	ErrKeyNotFound      Reason = "KEY_NOT_FOUND"
	ErrKeyNotReady      Reason = "KEY_NOT_READY"
	ErrKeyUnconfirmed   Reason = "KEY_UNCONFIRMED"
	ErrNoIdentity       Reason = "NO_IDENTITY"
	ErrNotAllowed       Reason = "NOT_ALLOWED"
	ErrOverloaded       Reason = "OVERLOADED"
	ErrQuotaExceeded    Reason = "QUOTA_EXCEEDED"
	ErrRequestIDReused  Reason = "REQUEST_ID_REUSED"
)

// ErrUnavailable matches each error after which the same request may well succeed later, whatever
// its reason. The client has already tried every replica.
var ErrUnavailable = errors.New("no replica could serve the call")

// An Error is a call that failed. Its text says what to do next.
type Error struct {
	Code codes.Code
	// Where the daemon gave none, the name of the code, such as "UNAVAILABLE".
	Reason Reason
	// The request that must be approved first, with ErrApprovalRequired.
	ApprovalID string
	// Of a signing call. A leaf may have been spent although it failed; the same message, with
	// this version and this id, gets that leaf and no other.
	Version   uint32
	RequestID string

	text  string
	cause error // The context's or the reader's error, if that ended the call.
}

func (e *Error) Error() string { return "leafkeep: " + e.text }

// Unwrap gives the error of the context or of the reader, if that ended the call.
func (e *Error) Unwrap() error { return e.cause }

// Is matches the error's reason, and ErrUnavailable.
func (e *Error) Is(target error) bool {
	if target != ErrUnavailable {
		return target == e.Reason
	}
	// A proxy that is stopping may cancel a call.
	cutOff := e.Code == codes.Unavailable || e.Code == codes.DeadlineExceeded || e.Code == codes.Canceled
	return e.cause == nil && (cutOff || e.Reason == ErrOverloaded)
}

// GRPCStatus lets [status.Code] read the error.
func (e *Error) GRPCStatus() *status.Status { return status.New(e.Code, e.text) }

func refuse(c codes.Code, reason Reason, format string, values ...any) *Error {
	return &Error{Code: c, Reason: reason, text: string(reason) + ": " + fmt.Sprintf(format, values...)}
}

func badRequest(format string, values ...any) *Error {
	return refuse(codes.InvalidArgument, ErrBadRequest, format, values...)
}

func withoutReason(c codes.Code, text string) *Error {
	return &Error{Code: c, Reason: Reason(code.Code(c).String()), text: text}
}

// ownError is for what went wrong on this side, which no other replica would mend.
func ownError(cause error) *Error {
	e := withoutReason(status.FromContextError(cause).Code(), cause.Error())
	e.cause = cause
	return e
}

func fromCall(err error, server string) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	failure := status.Convert(err)
	for _, detail := range failure.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == "leafkeep" {
			return &Error{Code: failure.Code(), Reason: Reason(info.GetReason()),
				ApprovalID: info.GetMetadata()["approval_id"], text: failure.Message()}
		}
	}
	if strings.HasPrefix(failure.Message(), "SHUTTING_DOWN") {
		return &Error{Code: failure.Code(), Reason: "SHUTTING_DOWN", text: failure.Message()}
	}
	return withoutReason(failure.Code(), fmt.Sprintf("the call to %s failed: %s", server, failure.Message()))
}
