// A version and its row for unit tests, which no store holds.

#ifndef LEAFKEEP_TESTS_HARNESS_SAMPLE_VERSION_H_
#define LEAFKEEP_TESTS_HARNESS_SAMPLE_VERSION_H_

#include <memory>
#include <string_view>

#include "core/schemes/registry.h"
#include "storage/tables/version_row.h"

namespace leafkeep {

inline std::shared_ptr<const OpenVersion> SampleVersion(
    std::string_view algorithm = "LMS-SHA256_M32_H5_W4", int64_t id = 1) {
  static const Registry registry{Cpu()};
  const Algorithm& set = *registry.Find(algorithm).value();
  VersionSecrets secrets{.id = id,
                         .name = "k",
                         .version = 1,
                         .secret = Secret(set.info().secret_size),
                         .tag_key = Secret(32)};
  secrets.fingerprint = FingerprintOf(set, secrets.secret.view());
  return OpenVersion::Make(secrets, set).value();
}

// Enabled, and without a tag.
inline VersionRow SampleRow(uint64_t next_leaf, uint64_t leaf_limit, uint64_t reserve = 0) {
  VersionRow row{};
  static_cast<Standing&>(row) = {1, {"k", 1}, KeyState::kEnabled, next_leaf, leaf_limit};
  row.has_secret = true;
  row.settings = {.reserve = reserve, .successor_at = 0, .auto_promote = false};
  return row;
}

}  // namespace leafkeep

#endif  // LEAFKEEP_TESTS_HARNESS_SAMPLE_VERSION_H_
