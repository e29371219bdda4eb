#include "tests/harness/oracle.h"

#include <functional>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/schemes/registry.h"
#include "tests/harness/files.h"

namespace leafkeep::harness {

absl::StatusOr<const Algorithm*> FindAlgorithm(std::string_view name) {
  static const auto* const registry = new Registry(Cpu::Detect());
  return registry->Find(name);
}

std::optional<uint64_t> Oracle::Record(std::string_view algorithm, std::string_view public_key,
                                       std::string_view message, std::string_view signature) {
  const Algorithm& scheme = *Must(FindAlgorithm(algorithm));
  const bool valid = scheme.Verify(AsView(public_key), AsView(message), AsView(signature));
  const std::optional<uint64_t> leaf = scheme.LeafOf(AsView(signature));
  const uint64_t hash = std::hash<std::string_view>()(message) | 1;

  const std::scoped_lock lock(mutex_);
  ++tally_.signatures;
  if (!valid || leaf.has_value() != (scheme.info().family->usage == Usage::kStateful)) {
    Complain(tally_.invalid, absl::StrCat("a signature of ", algorithm, " is not valid"));
    return std::nullopt;
  }
  Key& key = keys_[std::string(public_key)];
  if (leaf) {
    uint64_t& seen = key.pages[*leaf / kPageSize][*leaf % kPageSize];
    if (seen == 0) {
      seen = hash;
      ++tally_.distinct;
    } else if (seen != hash) {
      Complain(tally_.reused, absl::StrCat("leaf ", *leaf, " of ", algorithm, " signed twice"));
    }
  } else if (key.messages.insert(hash).second) {
    ++tally_.distinct;
    if (key.messages.size() > scheme.info().capacity) {
      Complain(tally_.reused, absl::StrCat(algorithm, " signed message ", key.messages.size()));
    }
  }
  return leaf;
}

void Oracle::Complain(uint64_t& count, std::string complaint) {
  ++count;
  if (complaints_.size() < 10) complaints_.push_back(std::move(complaint));
}

void Oracle::Remember(const std::string& name, const std::string& public_key) {
  const std::scoped_lock lock(mutex_);
  names_[name] = public_key;
}

std::optional<std::string> Oracle::Recall(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = names_.find(name);
  return found == names_.end() ? std::nullopt : std::optional(found->second);
}

Oracle::Tally Oracle::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

absl::Status Oracle::Verdict() const {
  const std::scoped_lock lock(mutex_);
  if (complaints_.empty()) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(tally_.reused, " reused and ", tally_.invalid,
                                          " invalid: ", absl::StrJoin(complaints_, "; ")));
}

}  // namespace leafkeep::harness
