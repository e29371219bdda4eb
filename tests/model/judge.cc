#include "tests/model/judge.h"

namespace leafkeep::model {
namespace {

absl::Status CheckLeaves(KeyFacts& facts, const Signature& signature, int message) {
  const uint64_t leaf = *signature.leaf;
  if (facts.messages.try_emplace(leaf, message).first->second != message) {
    return Wrong("reuse: leaf ", leaf, " signed two messages");
  }
  if (leaf < facts.used_elsewhere || leaf >= facts.owned_until) {
    return Wrong("reuse: leaf ", leaf, " is another signer's");
  }
  if (!signature.top_leaf.has_value()) return absl::OkStatus();
  const uint64_t top = *signature.top_leaf;
  if (facts.lower_trees.try_emplace(top, signature.lower_tree).first->second !=
      signature.lower_tree) {
    return Wrong("reuse: top leaf ", top, " signed two trees");
  }
  if (facts.foreign_trees && (top * kLeavesPerTopLeaf < facts.used_elsewhere ||
                              (top + 1) * kLeavesPerTopLeaf > facts.owned_until)) {
    return Wrong("reuse: top leaf ", top, " signs another tree for another signer");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Judge::SeeLeaves(const Signature& signature, int message) {
  KeyFacts& facts = FactsOf(signature.public_key);
  if (signature.leaf.has_value()) return CheckLeaves(facts, signature, message);
  facts.few_time_messages.insert(message);
  if (facts.few_time_messages.size() <= kFewTimeLimit) return absl::OkStatus();
  return Wrong("reuse: a few-time key signed too often");
}

absl::Status Judge::SeeSignature(const std::string& key, const Signature& signature, int message) {
  const KeyFacts& facts = FactsOf(signature.public_key);
  const bool over_limit =
      signature.leaf.has_value()
          ? !facts.messages.contains(*signature.leaf) && *signature.leaf >= facts.leaf_limit
          : !facts.few_time_messages.contains(message) &&
                facts.few_time_messages.size() >= facts.leaf_limit;
  RETURN_IF_ERROR(SeeLeaves(signature, message));
  if (over_limit) return Wrong("a key signed past its limit");
  if (facts.destroyed) return Wrong("a destroyed key signed");
  if (facts.disabled) return Wrong("a disabled key signed");
  return SeePublicKey({key, signature.version}, signature.public_key);
}

absl::Status Judge::SeePublicKey(const VersionRef& ref, const std::string& public_key) {
  if (!numbers_known_) return absl::OkStatus();
  if (numbers_.try_emplace(ref, public_key).first->second == public_key) return absl::OkStatus();
  return Wrong(Describe(ref), " has had two public keys");
}

absl::Status Judge::SeeVersion(const Version& version, const std::string& public_key) {
  const KeyFacts& facts = FactsOf(public_key);
  if (version.next_leaf > facts.may_have_used) {
    return Wrong("a key is at leaf ", version.next_leaf, " when only ", facts.may_have_used,
                 " were asked for");
  }
  if (version.leaf_limit < facts.least_limit) return Wrong("a limit fell by itself");
  if (version.state != KeyState::kEnabled && !facts.ever_disabled) {
    return Wrong("a key was stopped that nobody disabled");
  }
  if (version.failure && facts.witnessed) return Wrong("a key with a sound witness cannot sign");
  return absl::OkStatus();
}

void Judge::SeeDecision(const std::string& id, int person, bool approve) {
  RequestFacts& request = requests_.at(id);
  if (approve) request.approvers.insert(person);
  request.ended |= !approve;
}

absl::Status Judge::SeeGuardedEffect(const std::string& call, const std::vector<std::string>& used,
                                     const std::set<int>& may_approve) {
  if (used.size() != 1) return Wrong("unapproved: a call used ", used.size(), " requests");
  RequestFacts& request = requests_.at(used.front());
  if (request.call != call) return Wrong("unapproved: the request was for another call");
  if (std::exchange(request.ended, true))
    return Wrong("unapproved: the request had been used or denied");
  const auto counts = [&](int person) { return person != 0 && may_approve.contains(person); };
  const size_t count = std::ranges::count_if(request.approvers, counts);
  return count >= kApprovalsNeeded ? absl::OkStatus()
                                   : Wrong("unapproved: only ", count, " approvers count");
}

void Judge::ForgetEndings() {
  for (auto& [id, request] : requests_) request.ended = false;
}

}  // namespace leafkeep::model
