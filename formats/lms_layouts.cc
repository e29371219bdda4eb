// The HSS private keys of other programs. None but wolfBoot's holds the public key.

#include <algorithm>
#include <map>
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

// How a program writes the types of one level in a key of the hash-sigs kind.
using Spelling = Bytes (*)(lms::TypeCodes);
constexpr Spelling kSpellings[] = {
    // The main branch, liboqs and wolfSSL, which lets the sum overflow for the SHAKE types.
    [](lms::TypeCodes it) { return Bytes{static_cast<uint8_t>(16 * it.lms + it.ots)}; },
    // The branch "192" has 9 to 12 for the LM-OTS types 5 to 8.
    [](lms::TypeCodes it) {
      const bool its_own = it.ots >= 5 && it.ots <= 8;
      return Bytes{static_cast<uint8_t>(16 * it.lms + it.ots + (its_own ? 4 : 0))};
    },
    // The branch "shake-support".
    [](lms::TypeCodes it) {
      return Bytes{static_cast<uint8_t>(it.lms - 4), static_cast<uint8_t>(it.ots)};
    },
};

// The levels that `bytes` spell, if they are all of `hash`, and SEED and I alone follow the
// padding.
Levels LevelsSpelt(View bytes, Spelling spell, lms::HashType hash) {
  std::map<Bytes, lms::TypeCodes> known;
  for (const int h : {5, 10, 15, 20, 25}) {
    for (const int w : {1, 2, 4, 8}) {
      const lms::TypeCodes types = lms::Level{hash, h, w}.codes();
      known[spell(types)] = types;
    }
  }
  const size_t width = known.begin()->first.size();
  if (bytes.size() != kMaxLevels * width + lms::Level{hash}.n() + kIdSize) return {};
  Levels levels;
  for (Reader reader(bytes.first(kMaxLevels * width));
       !reader.done() && reader.rest()[0] != 0xff;) {
    const auto level = known.find(ToBytes(reader.Take(width)));
    if (level == known.end()) return {};
    levels.push_back(level->second);
  }
  return levels;
}

// Every way in which the bytes after the index can be read.
std::vector<Levels> ReadingsOf(View bytes) {
  using enum lms::HashType;
  std::vector<Levels> readings;
  for (const lms::HashType hash : {kSha256M32, kSha256M24, kShakeM32, kShakeM24}) {
    for (const Spelling spell : kSpellings) {
      const Levels levels = LevelsSpelt(bytes, spell, hash);
      if (!levels.empty() && std::ranges::count(readings, levels) == 0) readings.push_back(levels);
    }
  }
  return readings;
}

// index * 2^bits + low, or kMaxCapacity if that is less.
uint64_t Append(uint64_t index, int bits, uint64_t low) {
  return index >= kMaxCapacity >> bits ? kMaxCapacity
                                       : std::min((index << bits) + low, kMaxCapacity);
}

struct PyhsslmsTree {
  lms::TypeCodes types;
  int height;
  View seed, id;
  uint64_t q;
};

// types (8) || SEED || I || q (4)
std::optional<PyhsslmsTree> ReadPyhsslmsTree(View bytes) {
  Reader reader(bytes);
  const lms::TypeCodes types = TakeTypes(reader);
  const std::optional<lms::Params> params = lms::ParamsOfTypes({&types, 1}, lms::Format::kLms);
  if (!params.has_value()) return std::nullopt;
  const lms::Level& level = params->levels[0];
  const PyhsslmsTree tree = {types, level.h, reader.Take(level.n()), reader.Take(kIdSize),
                             reader.TakeBe(4)};
  if (!reader.done() || tree.q > uint64_t{1} << level.h) return std::nullopt;
  return tree;
}

}  // namespace

// index (8) || the types of 8 levels, padded with ff || SEED || I || in liboqs, a cache of nodes
absl::StatusOr<PrivateKey> ReadHashSigs(const KeySource& source) {
  constexpr size_t kLongest = 72;
  const bool cached = source.bytes.size() > kLongest && !source.public_key.empty();
  const size_t size = cached ? kHashSigsSize : source.bytes.size();
  if (size == 48) {
    return source.Malformed(
        "keys of 48 bytes, from before June 2019, derive their trees otherwise");
  }
  if (size != 56 && size != kHashSigsSize && size != kLongest) {
    return source.Malformed("it must have 56, 64 or 72 bytes. One of liboqs needs --public-key");
  }
  Reader reader(source.bytes.first(size));
  const uint64_t index = reader.TakeBe(8);
  if (reader.rest()[0] == 0xff) return NoLeafLeft();
  const std::vector<Levels> readings = ReadingsOf(reader.rest());
  if (readings.size() != 1) return source.Malformed("it names no standard parameter set");
  const size_t n = lms::ParamsOfTypes(readings[0], lms::Format::kHss).value().levels[0].n();
  const View secret = reader.rest().last(n + kIdSize);
  return Assemble(source, readings[0], secret.first(n), secret.last(kIdSize), index);
}

// One tree as pyhsslms has it. MCUboot's signatures are bare LMS.
absl::StatusOr<PrivateKey> ReadImgtool(const KeySource& source) {
  const std::optional<PyhsslmsTree> tree = ReadPyhsslmsTree(source.bytes);
  if (!tree.has_value()) return source.Malformed("it is not one LMS tree");
  KeySource bare = source;
  if (bare.named == nullptr) {
    ASSIGN_OR_RETURN(
        bare.named,
        source.Settle(lms::ParamsOfTypes({&tree->types, 1}, lms::Format::kLms).value().Name()));
  }
  return Assemble(bare, {tree->types}, tree->seed, tree->id, tree->q);
}

// L (4) || 11111111 || size (4) || the top tree, then for each lower tree: size (4) || its parent's
// signature || size (4) || the tree. Before release 2: L (4) || signatures left (4) || the top
// tree.
absl::StatusOr<PrivateKey> ReadPyhsslms(const KeySource& source) {
  Reader reader(source.bytes);
  const uint64_t count = reader.TakeBe(4);
  const bool sized = reader.TakeBe(4) == 0x11111111;
  std::vector<PyhsslmsTree> trees;
  do {
    if (!trees.empty()) reader.Take(reader.TakeBe(4));
    const std::optional<PyhsslmsTree> tree =
        ReadPyhsslmsTree(reader.Take(sized ? reader.TakeBe(4) : reader.rest().size()));
    if (!tree.has_value()) return source.Malformed("one of its trees is damaged");
    trees.push_back(*tree);
  } while (!reader.done());
  if (count == 0 || count > kMaxLevels || trees.size() != (sized ? count : 1)) {
    return source.Malformed("its count of levels is wrong");
  }

  // A tree above another has already spent a leaf on it, even in a key that has never signed.
  const PyhsslmsTree& top = trees.front();
  Levels levels;
  uint64_t index = 0;
  uint64_t fresh = 0;
  for (size_t i = 0; i < count; ++i) {
    const PyhsslmsTree& tree = sized ? trees[i] : top;
    const bool has_child = i + 1 < trees.size();
    if (has_child && tree.q == 0) return source.Malformed("one of its trees is damaged");
    levels.push_back(tree.types);
    index = Append(index, tree.height, tree.q - (has_child ? 1 : 0));
    fresh = Append(fresh, tree.height, i == 0 ? tree.q : 0);
  }
  // The older file does not show how far its last lower tree got.
  if (!sized && count > 1) index = 0;
  ASSIGN_OR_RETURN(PrivateKey key, Assemble(source, levels, top.seed, top.id, index));
  if (count > 1) key.first_fresh_leaf = fresh;
  return key;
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
  // Older Bouncy Castles write a single tree without the header, so that an LMS type stands here.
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
