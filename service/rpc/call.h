// What every RPC goes through: identity, rights and admission first; metrics and the log last.

#ifndef LEAFKEEP_SERVICE_RPC_CALL_H_
#define LEAFKEEP_SERVICE_RPC_CALL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "base/instant.h"
#include "proto/api_limits.h"
#include "service/access/methods.h"
#include "service/rpc/exchange.h"
#include "service/rpc/runtime.h"

namespace leafkeep {

// BAD_REQUEST if `what`, such as "the message", has more than kMaxMessageSize bytes.
absl::Status CheckSize(std::string_view what, size_t size, std::string_view advice);

// One RPC. It may pass from thread to thread, and must end with Finish.
class Call {
 public:
  Call(Runtime& runtime, MethodId method, Exchange& exchange);

  // Checks that the caller has one of the method's rights on `key`, and takes a slot. `key` must
  // live as long as the call.
  absl::Status Admit(std::string_view key, Load load);
  // The same for a call that names no key, or none yet: one of `rights` on some key will do.
  absl::Status AdmitWithoutKey(Rights rights, Load load = {});
  // The same for a call that only asks what the caller may do.
  absl::StatusOr<std::vector<Policy::Grant>> AdmitWithoutRight();
  // For a request that is not read yet: fails if no request could pass those checks. It takes no
  // slot.
  absl::Status CheckSomeRight();
  // For a key that the call names later, by the credentials and the policy as they are by then.
  absl::Status AuthorizeLate(std::string_view key);
  bool MaySee(std::string_view key) const { return Has(method_->rights, key); }
  bool Has(Rights any_of, std::string_view key) const;
  bool HasOnSomeKey(Rights any_of) const;

  Runtime& runtime() const { return runtime_; }
  const std::string& caller() const { return caller_.name; }
  absl::Time caller_expiry() const { return caller_.expiry; }
  const std::shared_ptr<const Policy>& policy() const { return policy_; }
  const Permissions& permissions() const { return permissions_; }

  // Fails once nobody waits for the reply, so that work can be dropped.
  absl::Status CheckWanted() const;
  Instant deadline() const { return deadline_; }
  absl::Duration age() const { return start_.Elapsed(); }
  // A request for a leaf, filled in with all but the message, its labels and `done`.
  SpendRequest NewSpendRequest(uint32_t version, const std::string& request_id) const;

  // For the log line of a refusal. `id` must live as long as the call.
  void NoteRequestId(std::string_view id) { request_id_ = id; }
  // For the log line of an administrative act.
  void NoteKey(std::string key) { key_ = noted_key_ = std::move(key); }
  void NoteVersion(uint32_t version) { version_ = version; }
  void NoteDetail(std::string detail) { detail_ = std::move(detail); }
  void NoteNoAct() { is_act_ = false; }

  // Counts and logs a refusal. Finish does so for the call as a whole.
  void Refuse(const absl::Status& error, std::string_view request_id) const;
  // Frees the slot, and replies. After it, the exchange, the request and the response are gone.
  void Finish(absl::Status status);

 private:
  const Claims* claims() const { return caller_.claims.get(); }
  absl::Status Identify();
  absl::Status AuthorizeOnSomeKey(Rights rights) const;
  absl::Status Authorize(std::string_view key);
  absl::Status Enter(Load load);

  Runtime& runtime_;
  const MethodId method_;
  Exchange& exchange_;
  const Instant start_ = Instant::Now();
  const Instant deadline_;
  std::shared_ptr<const Policy> policy_;
  Caller caller_;
  std::string_view key_;
  std::string_view request_id_;
  Permissions permissions_;
  std::optional<Load> held_;
  bool is_act_ = method_->lane == Lane::kManaging;
  std::string noted_key_;
  uint32_t version_ = 0;
  std::string detail_;
};

// Ends a call whose request was not parsed, so names no key.
void RefuseUnread(Runtime& runtime, MethodId method, Exchange& exchange,
                  const absl::Status& refusal);

struct RequestOutline {
  std::optional<std::string_view> key;
  size_t size = 0;
  std::string_view id;
};

// Admits a call, and replies with the outcome of `work`, which may block on the stores. While that
// fails with an error that IsHeld it is run again, and holds no thread in between.
void RunBlocking(Runtime& runtime, MethodId method, Exchange& exchange,
                 const RequestOutline& request, absl::AnyInvocable<absl::Status(Call&)> work);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_CALL_H_
