// The oracle of the model-based test. It knows only what the operator did and what callers saw, and
// none of the custody rules.

#ifndef LEAFKEEP_TESTS_MODEL_JUDGE_H_
#define LEAFKEEP_TESTS_MODEL_JUDGE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "tests/model/system.h"

namespace leafkeep::model {

// What is known of one public key.
struct KeyFacts {
  // What another signer has used or still owns: the leaves below `used_elsewhere`, and those from
  // `owned_until`. If it made its lower trees another way, their whole top leaves.
  uint64_t used_elsewhere = 0;
  uint64_t owned_until = kMaxCapacity;
  bool foreign_trees = false;

  // What the operator has ordered.
  bool destroyed = false;
  bool disabled = false;
  uint64_t leaf_limit = kMaxCapacity;
  bool order_may_be_lost = false;  // See Situation.

  // What gives it a reason not to sign.
  bool ever_disabled = false;
  bool witnessed = true;       // One of its stores has stayed up, or it has been confirmed since.
  uint64_t may_have_used = 0;  // Leaves, by all that was asked of it.
  uint64_t least_limit = kMaxCapacity;

  std::map<uint64_t, int> messages;  // By leaf.
  std::map<uint64_t, std::string> lower_trees;
  std::set<int> few_time_messages;

  uint64_t SignedUpTo() const { return messages.empty() ? 0 : messages.rbegin()->first + 1; }
};

// Each call returns what is wrong, if anything.
class Judge {
 public:
  KeyFacts& FactsOf(const std::string& public_key) { return keys_[public_key]; }
  std::map<std::string, KeyFacts>& keys() { return keys_; }

  absl::Status SeeSignature(const std::string& key, const Signature& signature, int message);
  // For a copy that the operator's orders do not reach.
  absl::Status SeeLeaves(const Signature& signature, int message);
  absl::Status SeePublicKey(const VersionRef& ref, const std::string& public_key);
  // A generated version, as a replica with sound stores shows it.
  absl::Status SeeVersion(const Version& version, const std::string& public_key);

  // `call` is the same text for two calls that one approval could serve.
  void SeeRequest(const std::string& id, const std::string& call) {
    requests_.try_emplace(id, call);
  }
  void SeeDecision(const std::string& id, int person, bool approve);
  // A call has had an effect under a guard, and the database says that it used these requests.
  absl::Status SeeGuardedEffect(const std::string& call, const std::vector<std::string>& used,
                                const std::set<int>& may_approve);
  // The witness has gone back, so a restore may bring them back.
  void ForgetEndings();

  // From now on, no store need know them all.
  void ForgetNumbers() { numbers_known_ = false; }

 private:
  struct RequestFacts {
    std::string call;
    std::set<int> approvers = {};
    bool ended = false;
  };

  std::map<std::string, RequestFacts> requests_;
  std::map<std::string, KeyFacts> keys_;
  std::map<VersionRef, std::string> numbers_;
  bool numbers_known_ = true;
};

template <typename... Pieces>
absl::Status Wrong(const Pieces&... pieces) {
  return absl::InternalError(absl::StrCat(pieces...));
}

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_JUDGE_H_
