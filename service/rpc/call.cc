#include "service/rpc/call.h"

#include <algorithm>
#include <utility>

#include "base/lock_wait.h"
#include "service/access/claims.h"
#include "service/rpc/identity.h"
#include "service/wire/grpc_error.h"
#include "storage/ledger/ledger.h"

namespace leafkeep {
namespace {

void RunUntilNotHeld(WorkerPool& pool, absl::Duration pause, std::unique_ptr<Call> call,
                     absl::AnyInvocable<absl::Status(Call&)> work) {
  pool.SubmitAfter(pause, [&pool, call = std::move(call), work = std::move(work)]() mutable {
    const LockWait wait(std::min(kBriefLockWait, call->deadline() - Instant::Now()));
    absl::Status status = call->CheckWanted();
    if (status.ok()) status = work(*call);
    if (IsHeld(status) && call->age() < call->runtime().lock_patience) {
      const absl::Duration next = std::min(kBriefLockWait, call->deadline() - Instant::Now());
      return RunUntilNotHeld(pool, next, std::move(call), std::move(work));
    }
    call->Finish(status);
  });
}

}  // namespace

absl::Status CheckSize(std::string_view what, size_t size, std::string_view advice) {
  if (size <= kMaxMessageSize) return absl::OkStatus();
  return Error(Reason::kBadRequest, what, " has ", size, " bytes, but the limit is ",
               kMaxMessageSize, " (4 MiB). ", advice);
}

Call::Call(Runtime& runtime, MethodId method, Exchange& exchange)
    : runtime_(runtime),
      method_(method),
      exchange_(exchange),
      deadline_(exchange.deadline()),
      policy_(runtime.policy.load()) {}

absl::Status Call::Admit(std::string_view key, Load load) {
  RETURN_IF_ERROR(Identify());
  RETURN_IF_ERROR(Authorize(key));
  return Enter(load);
}

absl::Status Call::AdmitWithoutKey(Rights rights, Load load) {
  RETURN_IF_ERROR(Identify());
  RETURN_IF_ERROR(AuthorizeOnSomeKey(rights));
  return Enter(load);
}

absl::Status Call::CheckSomeRight() {
  RETURN_IF_ERROR(Identify());
  const Rights least = method_->least;
  return least == 0 ? CheckAcquainted(*policy_, caller_) : AuthorizeOnSomeKey(least);
}

absl::Status Call::AuthorizeOnSomeKey(Rights rights) const {
  if (HasOnSomeKey(rights)) return absl::OkStatus();
  return Error(Reason::kNotAllowed, "the policy gives \"", caller(), "\" the right ",
               DescribeAnyOf(rights), " on no key. Ask the operator for a rule.");
}

absl::StatusOr<std::vector<Policy::Grant>> Call::AdmitWithoutRight() {
  RETURN_IF_ERROR(Identify());
  RETURN_IF_ERROR(CheckAcquainted(*policy_, caller_));
  RETURN_IF_ERROR(Enter({}));
  return policy_->GrantsOf(caller(), claims());
}

absl::Status Call::AuthorizeLate(std::string_view key) {
  policy_ = runtime_.policy.load();
  RETURN_IF_ERROR(Identify());
  return Authorize(key);
}

// It asks no store, so the answer cannot tell whether the key exists.
absl::Status Call::Authorize(std::string_view key) {
  key_ = key;
  permissions_ = policy_->PermissionsFor(caller(), key, claims());
  if ((permissions_.rights & method_->rights) == 0) {
    RETURN_IF_ERROR(AuthorizeOnSomeKey(method_->least));
    return Error(Reason::kNotAllowed, "\"", caller(), "\" needs the right ",
                 DescribeAnyOf(method_->rights), " on this key. Ask the operator for a rule.");
  }
  return CheckKeyName(key);
}

bool Call::Has(Rights any_of, std::string_view key) const {
  return (policy_->PermissionsFor(caller(), key, claims()).rights & any_of) != 0;
}

bool Call::HasOnSomeKey(Rights any_of) const {
  return (policy_->RightsOnSomeKey(caller(), claims()) & any_of) != 0;
}

absl::Status Call::Identify() {
  ASSIGN_OR_RETURN(
      caller_, leafkeep::Identify(runtime_, *policy_,
                                  runtime_.plaintext ? Credentials() : exchange_.credentials()));
  return absl::OkStatus();
}

absl::Status Call::Enter(Load load) {
  const Lane lane = method_->lane;
  absl::Status entered = runtime_.admission.Enter(lane, caller(), load);
  if (!entered.ok() && (lane == Lane::kSigning || lane == Lane::kStreaming) &&
      runtime_.store.ledger().MakeRoomFor(key_)) {
    entered = runtime_.admission.Enter(lane, caller(), load);
  }
  RETURN_IF_ERROR(entered);
  held_ = load;
  return absl::OkStatus();
}

absl::Status Call::CheckWanted() const {
  return Interest{deadline_, [this] { return exchange_.IsCancelled(); }}.Check();
}

SpendRequest Call::NewSpendRequest(uint32_t version, const std::string& request_id) const {
  return {.ref = {std::string(key_), version},
          .caller = caller(),
          .request_id = request_id,
          .vouched = claims() != nullptr ? ClaimsToRecord(*claims(), permissions_.recorded_claims)
                                         : Labels(),
          .may_use_reserve = (permissions_.rights & kSignReserve) != 0,
          .quotas = permissions_.quotas,
          .interest = {deadline_, [exchange = &exchange_] { return exchange->IsCancelled(); }}};
}

void Call::Refuse(const absl::Status& error, std::string_view request_id) const {
  if (const std::optional<Reason> reason = ReasonOf(error)) runtime_.metrics.CountRefusal(*reason);
  const std::string reason = ReasonNameOf(error);
  const bool our_fault = absl::IsDataLoss(error) || absl::IsInternal(error);
  runtime_.log.WriteLimited(reason, our_fault ? Level::kError : Level::kWarning, "refused",
                            {{"method", method_->name},
                             {"caller", caller()},
                             {"key", key_},
                             {"request_id", request_id},
                             {"reason", reason},
                             {"error", error.message()}});
}

void Call::Finish(absl::Status status) {
  if (absl::IsCancelled(status) && runtime_.out_of_time) status = ShuttingDown();
  if (!status.ok()) {
    Refuse(status, request_id_);
  } else if (is_act_) {
    runtime_.log.Write(Level::kInfo, "admin",
                       {{"method", method_->name},
                        {"caller", caller()},
                        {"key", key_},
                        Log::UnlessZero("version", version_),
                        {"detail", detail_}});
  }
  runtime_.metrics.CountCall(method_, status.code(), age());
  if (held_) runtime_.admission.Leave(method_->lane, caller(), *std::exchange(held_, std::nullopt));
  exchange_.Reply(status.ok() ? grpc::Status::OK : ToGrpc(status));
}

void RefuseUnread(Runtime& runtime, MethodId method, Exchange& exchange,
                  const absl::Status& refusal) {
  Call call(runtime, method, exchange);
  const absl::Status allowed = call.CheckSomeRight();
  call.Finish(allowed.ok() ? refusal : allowed);
}

void RunBlocking(Runtime& runtime, MethodId method, Exchange& exchange,
                 const RequestOutline& request, absl::AnyInvocable<absl::Status(Call&)> work) {
  auto call = std::make_unique<Call>(runtime, method, exchange);
  call->NoteRequestId(request.id);
  const Load load{.bytes = request.size};
  const absl::Status admitted =
      request.key ? call->Admit(*request.key, load) : call->AdmitWithoutKey(method->rights, load);
  if (!admitted.ok()) return call->Finish(admitted);

  WorkerPool& pool =
      method->lane == Lane::kManaging ? runtime.pools.managing : runtime.pools.reading;
  RunUntilNotHeld(pool, absl::ZeroDuration(), std::move(call), std::move(work));
}

}  // namespace leafkeep
