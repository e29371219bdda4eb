#include "service/http/request_body.h"

#include <algorithm>
#include <array>

#define ZLIB_CONST
#include <zlib.h>

namespace leafkeep {
namespace {

constexpr int kGzipOnly = MAX_WBITS + 16;

absl::Status TooLong() {
  return Error(Reason::kBadRequest, "the body has more than 24 MiB. Sign a digest, or use ",
               "SignStream on the gRPC port.");
}

absl::Status NotGzip() {
  return Error(Reason::kBadRequest, "the body is not whole gzip, as its Content-Encoding says.");
}

}  // namespace

RequestBody::RequestBody(Admission::Place& place, bool gzip) : place_(place) {
  if (!gzip) return;
  inflater_ = std::make_unique<z_stream>();
  LK_CHECK(inflateInit2(inflater_.get(), kGzipOnly) == Z_OK);
}

RequestBody::~RequestBody() {
  if (inflater_ == nullptr) return;
  // zlib keeps the last of its output, if there was more to come. This writes over that.
  static constexpr std::array<Bytef, size_t{1} << MAX_WBITS> kZeros{};
  inflateReset2(inflater_.get(), -MAX_WBITS);
  inflateSetDictionary(inflater_.get(), kZeros.data(), kZeros.size());
  inflateEnd(inflater_.get());
}

absl::Status RequestBody::Announce(uint64_t length) { return MakeRoom(length); }

absl::Status RequestBody::Append(std::string_view piece) {
  received_ += piece.size();
  if (received_ > kMaxBodySize) return TooLong();
  return inflater_ != nullptr ? Inflate(piece) : Keep(piece);
}

absl::StatusOr<std::string_view> RequestBody::Whole() const {
  if (inside_member_) return NotGzip();
  return std::string_view(bytes_.data(), bytes_.size());
}

absl::Status RequestBody::MakeRoom(uint64_t size) {
  if (size > kMaxBodySize) return TooLong();
  if (size <= bytes_.capacity()) return absl::OkStatus();
  const size_t room = std::clamp<size_t>(2 * bytes_.capacity(), size, kMaxBodySize);
  RETURN_IF_ERROR(place_.Grow(room));
  bytes_.reserve(room);
  return absl::OkStatus();
}

absl::Status RequestBody::Keep(std::string_view text) {
  RETURN_IF_ERROR(MakeRoom(bytes_.size() + text.size()));
  bytes_.insert(bytes_.end(), text.begin(), text.end());
  return absl::OkStatus();
}

absl::Status RequestBody::Inflate(std::string_view piece) {
  z_stream& stream = *inflater_;
  stream.next_in = AsView(piece).data();
  stream.avail_in = piece.size();
  Scratch<std::array<uint8_t, 4096>> out;
  do {
    stream.next_out = out->data();
    stream.avail_out = out->size();
    const int outcome = inflate(&stream, Z_NO_FLUSH);
    if (outcome == Z_BUF_ERROR) break;  // It has no more to give.
    if (outcome != Z_OK && outcome != Z_STREAM_END) return NotGzip();
    RETURN_IF_ERROR(Keep(AsText(View(*out).first(out->size() - stream.avail_out))));
    inside_member_ = outcome == Z_OK;
    if (!inside_member_) inflateReset(&stream);
  } while (stream.avail_in > 0 || stream.avail_out == 0);
  return absl::OkStatus();
}

}  // namespace leafkeep
