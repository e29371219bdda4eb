#include "core/schemes/registry.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/schemes/k2sn/k2sn.h"
#include "core/schemes/lms/lms.h"
#include "core/schemes/prune_horst/prune_horst.h"
#include "core/schemes/sphincs/sphincs_sets.h"
#include "core/schemes/xmss/xmss_sets.h"
#include "core/text.h"

namespace leafkeep {
namespace {

constexpr size_t kMaxNameSize = 128;
constexpr size_t kSuggestions = 3;
// An HSS set made on demand is never freed, and takes about 400 bytes.
constexpr size_t kMaxSets = 100'000;

using Sets = std::vector<std::unique_ptr<const Algorithm>>;

// One row for each scheme, in the order of listings.
std::vector<Sets> AllSets(Cpu cpu, Sets others) {
  std::vector<Sets> schemes;
  schemes.push_back(xmss::StandardSets(cpu));
  schemes.push_back(lms::UniformSets(cpu));
  schemes.push_back(SphincsSets(cpu));
  schemes.push_back(xmss::ResearchSets(cpu));
  schemes.push_back(K2snSets(cpu));
  schemes.push_back(PruneHorstSets(cpu));
  schemes.push_back(std::move(others));
  return schemes;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// Names that start with what was typed come first, so that a family's name finds its sets.
std::string Nearest(std::string_view folded, const std::vector<const Algorithm*>& algorithms) {
  std::vector<std::pair<size_t, std::string_view>> ranked;
  for (const Algorithm* algorithm : algorithms) {
    const std::string candidate = UpperCase(algorithm->info().name);
    ranked.emplace_back(candidate.starts_with(folded) ? 0 : EditDistance(folded, candidate),
                        algorithm->info().name);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  std::string names;
  for (size_t i = 0; i < std::min(kSuggestions, ranked.size()); ++i) {
    names += Text(i == 0 ? "" : ", ", ranked[i].second);
  }
  return names;
}

// Whether a name is that of a signature scheme of another kind, to which no hash-based name is
// near.
bool IsNotHashBased(std::string folded) {
  constexpr std::string_view kStarts[] = {
      "MLDSA", "HASHMLDSA", "DILITHIUM", "CRYSTALS", "FNDSA", "FALCON",   "MLKEM", "KYBER",
      "EC",    "ED25519",   "ED448",     "EDDSA",    "SECP",  "PRIME256", "NISTP", "P256",
      "P384",  "P521",      "ES256",     "ES384",    "ES512", "RSA",      "RS256", "RS384",
      "RS512", "PS256",     "PS384",     "PS512",    "DSA",   "SM2"};
  std::erase_if(folded, [](char c) { return (c < 'A' || c > 'Z') && (c < '0' || c > '9'); });
  return std::ranges::any_of(kStarts, [&](auto start) { return folded.starts_with(start); });
}

std::string Shown(std::string_view name) {
  std::string shown(name);
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return shown;
}

}  // namespace

Registry::Registry(Cpu cpu, Sets others) : cpu_(cpu) {
  for (const auto& other : others) {
    other_names_ += Text(other_names_.empty() ? "" : ", ", other->info().name);
  }
  for (Sets& sets : AllSets(cpu, std::move(others))) {
    for (std::unique_ptr<const Algorithm>& algorithm : sets) {
      listed_.push_back(algorithm.get());
      std::string folded = UpperCase(algorithm->info().name);
      LK_CHECK(by_folded_name_.emplace(std::move(folded), std::move(algorithm)).second);
    }
  }
}

absl::StatusOr<const Algorithm*> Registry::Find(std::string_view name) const {
  name = name.substr(0, kMaxNameSize);
  const std::string folded = UpperCase(name);
  {
    const MutexLock lock(mutex_);
    const auto found = by_folded_name_.find(folded);
    if (found != by_folded_name_.end()) return found->second.get();
  }
  if (std::optional<lms::Params> params = lms::ParamsOfName(folded)) {
    std::string canonical = params->Name();
    const MutexLock lock(mutex_);
    if (by_folded_name_.size() >= kMaxSets && !by_folded_name_.contains(canonical)) {
      return Error(Reason::kOverloaded, "this process has met too many different HSS sets to take ",
                   canonical, " as well. Restart it, or use a set whose levels are alike.");
    }
    std::unique_ptr<const Algorithm>& set = by_folded_name_[std::move(canonical)];
    if (set == nullptr) set = lms::NewAlgorithm(*std::move(params), cpu_);
    return set.get();
  }
  return Error(Reason::kUnknownAlgorithm, AdviceOnName(name));
}

std::string Registry::AdviceOnName(std::string_view name) const {
  name = name.substr(0, kMaxNameSize);
  const std::string folded = UpperCase(name);
  if (IsNotHashBased(folded)) {
    return Text("there is no algorithm \"", Shown(name), "\". There are only hash-based ones, ",
                "such as LMS, XMSS and SLH-DSA",
                other_names_.empty() ? "" : ", and these: ", other_names_, ".");
  }
  const bool meant_lms = folded.starts_with("LMS") || folded.starts_with("HSS");
  return Text("there is no algorithm \"", Shown(name), "\". The nearest names are ",
              Nearest(folded, listed_), "; `leafkeep algorithms` lists them all.",
              meant_lms ? " " : "", meant_lms ? lms::kNameRule : "");
}

std::shared_ptr<const Algorithm> Registry::BorrowOrNull(std::string_view name) const {
  const std::string folded = UpperCase(name.substr(0, kMaxNameSize));
  if (std::optional<lms::Params> params = lms::ParamsOfName(folded)) {
    return lms::NewAlgorithm(*std::move(params), cpu_);
  }
  const MutexLock lock(mutex_);
  const auto found = by_folded_name_.find(folded);
  if (found == by_folded_name_.end()) return nullptr;
  return {found->second.get(), [](const Algorithm* /*ours*/) {}};
}

absl::StatusOr<std::shared_ptr<const Algorithm>> Registry::Borrow(std::string_view name) const {
  if (std::shared_ptr<const Algorithm> found = BorrowOrNull(name)) return found;
  return Error(Reason::kUnknownAlgorithm, AdviceOnName(name));
}

}  // namespace leafkeep
