#include "storage/witness/anchor_table.h"

namespace leafkeep {
namespace {

constexpr std::string_view kMagic = "LKANCH01";
constexpr size_t kChecksumSize = 16;

// Two secrets that start alike would share an entry. That wastes leaves, and reuses none.
uint64_t KeyOf(const Digest& fingerprint) { return LoadBe(View(fingerprint).first(8)); }

std::optional<AnchorTable> DecodeCopy(View copy) {
  Reader reader(copy);
  reader.Take(kMagic.size());
  AnchorTable table{reader.TakeBe(8), reader.TakeBe(8), static_cast<uint32_t>(reader.TakeBe(4)),
                    static_cast<uint32_t>(reader.TakeBe(4))};
  const size_t count = reader.TakeBe(1);
  if (count > AnchorTable::kMostEntries) return std::nullopt;
  for (size_t i = 0; i < count; ++i) {
    AnchorEntry& entry = table.entries[reader.TakeBe(8)];
    entry = {reader.TakeBe(8), static_cast<KeyState>(reader.TakeBe(1))};
    if (entry.ceiling > kMaxCapacity || entry.state > KeyState::kDestroyed) return std::nullopt;
  }
  // Writing it again checks all that was not parsed.
  return Equal(table.Encode(), copy) ? std::optional(table) : std::nullopt;
}

}  // namespace

std::optional<AnchorTable> AnchorTable::Decode(View both_copies) {
  Reader reader(both_copies);
  const std::optional<AnchorTable> first = DecodeCopy(reader.Take(kCopySize));
  const std::optional<AnchorTable> second = DecodeCopy(reader.Take(kCopySize));
  return !first || (second && second->writes > first->writes) ? second : first;
}

Bytes AnchorTable::Encode() const {
  LK_CHECK(entries.size() <= kMostEntries);
  Bytes fields(kCopySize - kChecksumSize);
  Writer writer(fields);
  writer.Put(AsView(kMagic));
  writer.PutBe(id, 8);
  writer.PutBe(writes, 8);
  writer.PutBe(day, 4);
  writer.PutBe(writes_on_day, 4);
  writer.PutBe(entries.size(), 1);
  for (const auto& [key, entry] : entries) {
    writer.PutBe(key, 8);
    writer.PutBe(entry.ceiling, 8);
    writer.PutBe(static_cast<uint8_t>(entry.state), 1);
  }
  const Digest checksum = Sha256Of({fields});
  return Concat({fields, View(checksum).first(kChecksumSize)});
}

std::optional<AnchorEntry> AnchorTable::Find(const Digest& fingerprint) const {
  const auto found = entries.find(KeyOf(fingerprint));
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

void AnchorTable::Set(const Digest& fingerprint, const std::optional<AnchorEntry>& entry) {
  entries.erase(KeyOf(fingerprint));
  if (entry.has_value()) entries.emplace(KeyOf(fingerprint), *entry);
}

}  // namespace leafkeep
