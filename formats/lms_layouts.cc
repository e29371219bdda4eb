// The HSS private keys of other programs. None but wolfBoot's holds the public key.

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/schemes/lms/lms_params.h"
#include "formats/key_file.h"
#include "formats/layouts.h"

namespace leafkeep::formats {
namespace {

using lms::kIdSize;
using lms::kMaxLevels;

using Levels = std::vector<lms::TypeCodes>;

lms::TypeCodes TakeTypes(Reader& reader) {
  return {static_cast<uint32_t>(reader.TakeBe(4)), static_cast<uint32_t>(reader.TakeBe(4))};
}

// A key with one level is HSS, as its old signatures were, unless the user names its LMS set.
absl::StatusOr<PrivateKey> Assemble(const KeySource& source, const Levels& levels, View seed,
                                    View id, uint64_t index) {
  const bool bare =
      levels.size() == 1 && source.named != nullptr && source.named->info().family->name == kLms;
  const std::optional<lms::Params> params =
      lms::ParamsOfTypes(levels, bare ? lms::Format::kLms : lms::Format::kHss);
  ASSIGN_OR_RETURN(const Algorithm* algorithm,
                   source.Settle(params ? std::optional(params->Name()) : std::nullopt));
  if (id.size() != kIdSize || seed.size() + kIdSize != algorithm->info().secret_size) {
    return source.Malformed("its size is wrong");
  }
  return PrivateKey{.algorithm = algorithm, .secret = JoinSecret({seed, id}), .next_leaf = index};
}

}  // namespace

// index (8) || for each of 8 levels, 16 * LMS type + LM-OTS type, or ff || SEED || I
absl::StatusOr<PrivateKey> ReadHashSigs(const KeySource& source) {
  if (source.bytes.size() == 48) {
    return source.Malformed(
        "keys of 48 bytes, from before June 2019, derive their trees otherwise");
  }
  if (source.bytes.size() != kHashSigsSize) return source.Malformed("it must have 64 bytes");
  Reader reader(source.bytes);
  const uint64_t index = reader.TakeBe(8);
  Levels levels;
  for (const uint32_t types : reader.Take(kMaxLevels)) {
    if (types == 0xff) break;
    levels.push_back({types >> 4, types & 0xf});
  }
  if (levels.empty()) return NoLeafLeft();
  return Assemble(source, levels, reader.rest().first(32), reader.rest().last(kIdSize), index);
}

// The key of hash-sigs || HSS public key
absl::StatusOr<PrivateKey> ReadWolfBootLms(const KeySource& source) {
  KeySource front = source;
  front.bytes = source.bytes.first(kHashSigsSize);
  ASSIGN_OR_RETURN(PrivateKey key, ReadHashSigs(front));
  const KeyFile public_key = {.family = kHss,
                              .bytes = ToBytes(source.bytes.subspan(kHashSigsSize))};
  ASSIGN_OR_RETURN(key.public_key, public_key.For(*key.algorithm));
  return key;
}

// L (4) || index (8) || for each level, LMS type (4) and LM-OTS type (4) || SEED || I
absl::StatusOr<PrivateKey> ReadBotanHss(const KeySource& source) {
  Reader reader(source.bytes);
  Levels levels(std::min(reader.TakeBe(4), kMaxLevels + 1));
  const uint64_t index = reader.TakeBe(8);
  for (lms::TypeCodes& level : levels) level = TakeTypes(reader);
  const View rest = reader.rest();
  if (!reader.ok() || rest.size() < kIdSize) return source.Malformed("it is too short");
  return Assemble(source, levels, rest.first(rest.size() - kIdSize), rest.last(kIdSize), index);
}

// L (4) || version (4) || L (4) || index (8) || limit (8) || whether it is a shard (1), then for
// each level: 0 (4) || types (8) || I || q (4) || limit of q (4) || n (4) || SEED, and in version 1
// a count (4) of cached nodes and those nodes.
absl::StatusOr<PrivateKey> ReadBouncyCastleHss(const KeySource& source) {
  Reader reader(source.bytes);
  Levels levels(std::min(reader.TakeBe(4), kMaxLevels + 1));
  Reader header = reader;
  const uint64_t version = header.TakeBe(4);
  // Older releases write a single tree without the header, so that an LMS type stands here.
  const bool has_header = header.TakeBe(4) == levels.size();
  if (version > 1 || (!has_header && levels.size() != 1)) {
    return source.Malformed("its version is unknown");
  }
  uint64_t index = header.TakeBe(8);
  uint64_t limit = header.TakeBe(8);
  header.Take(1);
  if (has_header) reader = header;

  View seed;
  View id;
  for (size_t i = 0; i < levels.size(); ++i) {
    if (reader.TakeBe(4) != 0) return source.Malformed("its version is unknown");
    levels[i] = TakeTypes(reader);
    const View level_id = reader.Take(kIdSize);
    const uint64_t q = reader.TakeBe(4);
    const uint64_t q_limit = reader.TakeBe(4);
    const View level_seed = reader.Take(reader.TakeBe(4));
    if (version == 1) reader.Take(reader.TakeBe(4) * level_seed.size());
    if (i == 0) std::tie(seed, id) = std::tie(level_seed, level_id);
    if (!has_header) std::tie(index, limit) = std::tie(q, q_limit);
  }
  if (!reader.ok()) return source.Malformed("it is too short");
  ASSIGN_OR_RETURN(PrivateKey key, Assemble(source, levels, seed, id, index));
  key.leaf_limit = limit;
  return key;
}

}  // namespace leafkeep::formats
