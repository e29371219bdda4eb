#include "storage/rules/version_numbers.h"

#include <algorithm>

namespace leafkeep {

std::string LostVersion::Problem() const {
  std::string leaves = "nothing records what it signed";
  if (mark.generated()) {
    leaves = mark.next_leaf == 0
                 ? "it had used no leaf"
                 : absl::StrCat("leaves 0 to ", mark.next_leaf - 1, " have no record");
  }
  return absl::StrCat("the database has lost this version, whose fingerprint is ",
                      ToHex(fingerprint), ": ", leaves);
}

namespace moves {

uint32_t NumberFor(const VersionNumbers& numbers, const std::string& key, const Digest& fingerprint,
                   uint32_t highest_row) {
  uint32_t highest = highest_row;
  for (auto taken = numbers.upper_bound({key, highest_row});
       taken != numbers.end() && taken->first.key == key; ++taken) {
    if (taken->second == fingerprint) return taken->first.version;
    highest = taken->first.version;
  }
  return highest + 1;
}

std::vector<LostVersion> FindLost(const std::set<Digest>& held, const MarkTable& marks,
                                  const VersionNumbers& numbers) {
  std::vector<LostVersion> lost;
  std::set<Digest> numbered;
  for (const auto& [ref, fingerprint] : numbers) {
    if (held.contains(fingerprint) || fingerprint == Digest{}) continue;
    const auto mark = marks.find(fingerprint);
    lost.push_back({fingerprint, ref, mark == marks.end() ? Mark() : mark->second});
    numbered.insert(fingerprint);
  }
  for (const auto& [fingerprint, mark] : marks) {
    if (mark.generated() && !held.contains(fingerprint) && !numbered.contains(fingerprint)) {
      lost.push_back({fingerprint, {}, mark});
    }
  }
  return lost;
}

}  // namespace moves
}  // namespace leafkeep
