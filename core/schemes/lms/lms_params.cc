#include "core/schemes/lms/lms_params.h"

#include <algorithm>
#include <bit>

#include "absl/strings/strip.h"
#include "core/encoding.h"

namespace leafkeep::lms {
namespace {

constexpr std::string_view kHashNames[] = {"SHA256_M32", "SHA256_M24", "SHAKE_M32", "SHAKE_M24"};

std::vector<Level> AllLevels() {
  std::vector<Level> levels;
  for (size_t hash = 0; hash < std::size(kHashNames); ++hash) {
    for (const int h : {5, 10, 15, 20, 25}) {
      for (const int w : {1, 2, 4, 8}) levels.push_back({static_cast<HashType>(hash), h, w});
    }
  }
  return levels;
}

std::optional<Level> LevelOf(TypeCodes codes) {
  for (const Level& level : AllLevels()) {
    if (level.codes() == codes) return level;
  }
  return std::nullopt;
}

// Reads an LMS public key.
std::optional<Level> TakeKey(Reader& reader) {
  const std::optional<Level> level =
      LevelOf({static_cast<uint32_t>(reader.TakeBe(4)), static_cast<uint32_t>(reader.TakeBe(4))});
  if (level) reader.Take(kIdSize + level->n());
  return reader.ok() ? level : std::nullopt;
}

std::optional<Params> Checked(Format format, std::vector<Level> levels) {
  const size_t most = format == Format::kHss ? kMaxLevels : 1;
  if (levels.empty() || levels.size() > most) return std::nullopt;
  for (const Level& level : levels) {
    if (level.hash != levels[0].hash) return std::nullopt;
  }
  return Params{format, std::move(levels)};
}

std::string HeadOfName(Format format, HashType hash) {
  return (format == Format::kHss ? "HSS-" : "LMS-") +
         std::string(kHashNames[static_cast<size_t>(hash)]);
}

std::string PartOfName(const Level& level) {
  return "_H" + std::to_string(level.h) + "_W" + std::to_string(level.w);
}

}  // namespace

size_t Level::chains() const { return ChecksumEncoding(n(), 1 << w).chains(); }

TypeCodes Level::codes() const {
  const auto row = static_cast<uint32_t>(hash);
  return {4 + 5 * row + h / 5, 1 + 4 * row + std::countr_zero(static_cast<unsigned>(w))};
}

std::string Params::Name() const {
  const bool uniform = std::ranges::count(levels, levels[0]) == std::ssize(levels);
  std::string name = HeadOfName(format, levels[0].hash);
  for (size_t i = 0; i < (uniform ? 1 : levels.size()); ++i) name += PartOfName(levels[i]);
  if (format == Format::kHss) name += "_L" + std::to_string(levels.size());
  return name;
}

std::vector<Params> UniformParams() {
  const std::vector<Level> levels = AllLevels();
  std::vector<Params> sets;
  sets.reserve(levels.size() * (1 + kMaxLevels));
  for (const Level& level : levels) sets.push_back({Format::kLms, {level}});
  for (const Level& level : levels) {
    for (size_t count = 1; count <= kMaxLevels; ++count) {
      sets.push_back({Format::kHss, std::vector(count, level)});
    }
  }
  return sets;
}

std::optional<Params> ParamsOfName(std::string_view name) {
  const Format format = name.starts_with("HSS-") ? Format::kHss : Format::kLms;
  std::vector<Level> choices = AllLevels();
  std::erase_if(choices, [&](const Level& level) {
    return !name.starts_with(HeadOfName(format, level.hash));
  });
  if (choices.empty()) return std::nullopt;
  name.remove_prefix(HeadOfName(format, choices[0].hash).size());

  std::vector<Level> levels;
  while (name.starts_with("_H")) {
    const auto next = std::ranges::find_if(
        choices, [&](const Level& level) { return name.starts_with(PartOfName(level)); });
    if (next == choices.end()) return std::nullopt;
    name.remove_prefix(PartOfName(*next).size());
    levels.push_back(*next);
  }
  if (format == Format::kLms) return name.empty() ? Checked(format, levels) : std::nullopt;

  if (!absl::ConsumePrefix(&name, "_L") || name.size() != 1) return std::nullopt;
  const auto count = static_cast<uint8_t>(name[0] - '0');
  if (levels.size() == 1) levels = std::vector(count, levels[0]);
  return levels.size() == count ? Checked(format, levels) : std::nullopt;
}

std::optional<Params> ParamsOfTypes(std::span<const TypeCodes> levels, Format format) {
  std::vector<Level> known;
  for (const TypeCodes& codes : levels) {
    const std::optional<Level> level = LevelOf(codes);
    if (!level) return std::nullopt;
    known.push_back(*level);
  }
  return Checked(format, known);
}

std::optional<Params> ParamsOfLmsKey(View public_key) {
  Reader reader(public_key);
  const std::optional<Level> level = TakeKey(reader);
  if (!level || !reader.done()) return std::nullopt;
  return Params{Format::kLms, {*level}};
}

std::optional<Params> ParamsOfHssKey(View public_key, View signature) {
  Reader key(public_key);
  const uint64_t count = key.TakeBe(4);
  const std::optional<Level> top = TakeKey(key);
  if (!top || !key.done() || count > kMaxLevels) return std::nullopt;
  std::vector<Level> levels(count, *top);
  if (signature.empty()) return Checked(Format::kHss, levels);

  Reader reader(signature);
  if (reader.TakeBe(4) + 1 != count) return std::nullopt;
  for (size_t i = 1; i < count; ++i) {
    reader.Take(levels[i - 1].signature_size());
    const std::optional<Level> level = TakeKey(reader);
    if (!level) return std::nullopt;
    levels[i] = *level;
  }
  return Checked(Format::kHss, levels);
}

}  // namespace leafkeep::lms
