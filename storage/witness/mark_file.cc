#include "storage/witness/mark_file.h"

namespace leafkeep {
namespace {

constexpr std::string_view kMagic = "LKMARK02";
constexpr std::string_view kFormat1Magic = "LKMARK01";

// Format 1 comes out followed by zeros.
Bytes Encode(const Digest& fingerprint, const Mark& mark, bool format_1) {
  Bytes contents(kMarkFileSize);
  Writer writer(contents);
  writer.Put(AsView(format_1 ? kFormat1Magic : kMagic));
  writer.Put(fingerprint);
  writer.Put(mark.binding);
  writer.PutBe(mark.next_leaf, 8);
  writer.PutBe(mark.leaf_limit, 8);
  writer.PutBe(static_cast<uint8_t>(mark.state), 1);
  if (!format_1) {
    writer.PutBe(mark.last_grant, 8);
    writer.PutBe(mark.floor, 8);
    writer.PutBe(mark.attempt, 8);
    writer.PutBe(mark.finished ? 1 : 0, 1);
    writer.PutBe(mark.written_off ? 1 : 0, 1);
  }
  const size_t size = format_1 ? kFormat1MarkFileSize : kMarkFileSize;
  writer.Put(Sha256Of({View(contents).first(size - sizeof(Digest))}));
  return contents;
}

// A pending mark of format 1 held what an import had declared, even one that then failed. That
// granted nothing, and a row that is still pending has the same figures.
Mark FromFormat1(Mark mark) {
  if (mark.state == KeyState::kPending) {
    return {.condition = Mark::kIntact, .attempt = Mark::kAnyAttempt};
  }
  mark.last_grant = BatchLimit(mark.leaf_limit);
  mark.attempt = Mark::kAnyAttempt;
  mark.finished = true;
  return mark;
}

}  // namespace

Bytes EncodeMarkFile(const Digest& fingerprint, const Mark& mark) {
  return Encode(fingerprint, mark, /*format_1=*/false);
}

Mark DecodeMarkFile(const Digest& fingerprint, View contents) {
  if (contents.empty()) return {.condition = Mark::kMissing};
  const bool format_1 = AsText(contents).starts_with(kFormat1Magic);
  if (contents.size() != kMarkFileSize && (!format_1 || contents.size() != kFormat1MarkFileSize)) {
    return {.condition = Mark::kDamaged};
  }

  Reader reader(contents.subspan(kMagic.size() + sizeof(Digest)));
  Mark mark{.condition = Mark::kIntact};
  Copy(reader.Take(sizeof(Digest)), mark.binding);
  mark.next_leaf = reader.TakeBe(8);
  mark.leaf_limit = reader.TakeBe(8);
  mark.state = static_cast<KeyState>(reader.TakeBe(1));
  if (!format_1) {
    mark.last_grant = reader.TakeBe(8);
    mark.floor = reader.TakeBe(8);
    mark.attempt = static_cast<int64_t>(reader.TakeBe(8));
    mark.finished = reader.TakeBe(1) != 0;
    mark.written_off = reader.TakeBe(1) != 0;
  }

  // Writing it again checks the magic, the fingerprint and the checksum.
  const bool sound =
      std::max({mark.next_leaf, mark.leaf_limit, mark.last_grant, mark.floor}) <= kMaxCapacity &&
      mark.state <= KeyState::kDestroyed &&
      AsText(Encode(fingerprint, mark, format_1)).starts_with(AsText(contents));
  if (!sound) return {.condition = Mark::kDamaged};
  return format_1 ? FromFormat1(mark) : mark;
}

}  // namespace leafkeep
