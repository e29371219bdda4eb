#include "storage/witness/mark_file.h"

#include <algorithm>
#include <array>

namespace leafkeep {
namespace {

struct Format {
  std::string_view magic;
  size_t size;
};
constexpr std::array<Format, 3> kFormats = {
    {{"LKMARK01", 121}, {"LKMARK03", 157}, {"LKMARK04", kMarkFileSize}}};

// Each format is the start of the next, so an older one is cut short. It comes out followed by
// zeros.
Bytes Encode(const Digest& fingerprint, const StampedMark& stored, const Format& format) {
  const Mark& mark = stored.mark;
  Bytes contents(kMarkFileSize);
  Writer writer(contents);
  writer.Put(AsView(format.magic));
  writer.Put(fingerprint);
  writer.Put(mark.binding);
  writer.PutBe(mark.next_leaf, 8);
  writer.PutBe(mark.leaf_limit, 8);
  writer.PutBe(static_cast<uint8_t>(mark.state), 1);
  writer.PutBe(mark.last_grant, 8);
  writer.PutBe(mark.floor, 8);
  writer.PutBe(mark.attempt, 8);
  writer.PutBe(mark.finished ? 1 : 0, 1);
  writer.PutBe(mark.written_off ? 1 : 0, 1);
  writer.PutBe(mark.range_end, 8);
  writer.PutBe(mark.anchored ? 1 : 0, 1);
  writer.PutBe(mark.attempt_tagged ? 1 : 0, 1);
  writer.PutBe(mark.range_first, 8);
  writer.PutBe(stored.stamp, 8);
  const View fields = View(contents).first(format.size - sizeof(Digest));
  Bytes file = Concat({fields, Sha256Of({fields})});
  file.resize(kMarkFileSize);
  return file;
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

Bytes EncodeMarkFile(const Digest& fingerprint, const StampedMark& file) {
  return Encode(fingerprint, file, kFormats.back());
}

StampedMark DecodeMarkFile(const Digest& fingerprint, View contents) {
  if (contents.empty()) return {{.condition = Mark::kMissing}};
  const auto* format = std::ranges::find(kFormats, AsText(contents).substr(0, 8), &Format::magic);
  if (std::ranges::count(format, kFormats.end(), contents.size(), &Format::size) == 0) {
    return {{.condition = Mark::kDamaged}};
  }

  // What an older format lacks reads as zero.
  Reader reader(contents.first(format->size - sizeof(Digest)));
  reader.Take(format->magic.size() + sizeof(Digest));
  Mark mark{.condition = Mark::kIntact};
  Copy(reader.Take(sizeof(Digest)), mark.binding);
  mark.next_leaf = reader.TakeBe(8);
  mark.leaf_limit = reader.TakeBe(8);
  mark.state = static_cast<KeyState>(reader.TakeBe(1));
  mark.last_grant = reader.TakeBe(8);
  mark.floor = reader.TakeBe(8);
  mark.attempt = static_cast<int64_t>(reader.TakeBe(8));
  mark.finished = reader.TakeBe(1) != 0;
  mark.written_off = reader.TakeBe(1) != 0;
  mark.range_end = reader.TakeBe(8);
  mark.anchored = reader.TakeBe(1) != 0;
  mark.attempt_tagged = reader.TakeBe(1) != 0;
  mark.range_first = reader.TakeBe(8);
  const StampedMark file{mark, reader.TakeBe(8)};

  // Writing it again checks the fingerprint and the checksum.
  const bool sound = std::max({mark.next_leaf, mark.leaf_limit, mark.last_grant, mark.floor,
                               mark.range_end, mark.range_first}) <= kMaxCapacity &&
                     mark.state <= KeyState::kDestroyed &&
                     AsText(Encode(fingerprint, file, *format)).starts_with(AsText(contents));
  if (!sound) return {{.condition = Mark::kDamaged}};
  return format == kFormats.begin() ? StampedMark{FromFormat1(mark)} : file;
}

}  // namespace leafkeep
