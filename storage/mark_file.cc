#include "storage/mark_file.h"

namespace leafkeep {
namespace {

constexpr std::string_view kMagic = "LKMARK01";

}  // namespace

Bytes EncodeMarkFile(const Digest& fingerprint, const Mark& mark) {
  Bytes contents(kMarkFileSize);
  Writer writer(contents);
  writer.Put(AsView(kMagic));
  writer.Put(fingerprint);
  writer.Put(mark.binding);
  writer.PutBe(mark.next_leaf, 8);
  writer.PutBe(mark.leaf_limit, 8);
  writer.PutBe(static_cast<uint8_t>(mark.state), 1);
  writer.Put(Sha256Of({View(contents).first(kMarkFileSize - sizeof(Digest))}));
  return contents;
}

Mark DecodeMarkFile(const Digest& fingerprint, View contents) {
  if (contents.empty()) return {.condition = Mark::kMissing};
  if (contents.size() != kMarkFileSize) return {.condition = Mark::kDamaged};

  Reader reader(contents.subspan(kMagic.size() + sizeof(Digest)));
  Mark mark{.condition = Mark::kIntact};
  Copy(reader.Take(sizeof(Digest)), mark.binding);
  mark.next_leaf = reader.TakeBe(8);
  mark.leaf_limit = reader.TakeBe(8);
  mark.state = static_cast<KeyState>(reader.TakeBe(1));

  // Writing it again checks the magic, the fingerprint and the checksum.
  const bool sound = mark.next_leaf <= kMaxCapacity && mark.leaf_limit <= kMaxCapacity &&
                     mark.state <= KeyState::kDestroyed &&
                     Equal(EncodeMarkFile(fingerprint, mark), contents);
  return sound ? mark : Mark{.condition = Mark::kDamaged};
}

}  // namespace leafkeep
