// How a client reaches the daemons.

#ifndef LEAFKEEP_CLIENT_OPTIONS_H_
#define LEAFKEEP_CLIENT_OPTIONS_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace leafkeep::client {

// Each is the text of a PEM file. With a token, give only `ca`.
struct Tls {
  std::string ca;           // That of the daemons' certificates.
  std::string certificate;  // The caller's, and then any intermediates.
  std::string key;
};

struct Options {
  // HOST:PORT of one or more replicas of one installation. Calls stay with one until it fails.
  std::vector<std::string> servers = {"127.0.0.1:7450"};

  // Give exactly one of these. Plaintext is for a daemon on this machine.
  std::optional<Tls> tls;
  bool plaintext = false;

  // For how long to repeat a call while the daemons are unreachable or overloaded: at most a day.
  // A call that has reached a daemon may take two minutes, or this long if that is more.
  absl::Duration retry_for = absl::Seconds(10);

  // For how long a call that gets APPROVAL_REQUIRED waits for the approval, to be repeated then. A
  // request that is denied or expires meanwhile is APPROVAL_CLOSED.
  absl::Duration wait_for_approval = absl::ZeroDuration();
  // Optional. Told the id of each request that a call begins to wait for, on the call's thread.
  std::function<void(const std::string& id)> on_approval_wait = nullptr;

  // Optional. A file with an OIDC token, to show in place of a certificate. It is read for each
  // call, so that it can be replaced. While it is missing or empty, the last token is used.
  std::string token_file = {};

  // Whether threads that sign at once with one RemoteKey, or with copies of it, share calls of
  // BatchSign. They never do for a stateless key, a long message, or with wait_for_approval.
  bool merge_calls = true;

  // Optional, in place of token_file. It is asked for each call, on any thread, and may block. So
  // it should keep a token for as long as that is good.
  std::function<absl::StatusOr<std::string>()> token_source = nullptr;
};

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_OPTIONS_H_
