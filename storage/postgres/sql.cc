#include "storage/postgres/sql.h"

#include <libpq-fe.h>

#include <bit>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace leafkeep::sql {
namespace {

// PostgreSQL counts microseconds from 2000-01-01.
constexpr absl::Time kEpoch = absl::FromUnixSeconds(946'684'800);

constexpr size_t kLengthSize = 2;

void AppendText(std::string_view text, Bytes& packed) {
  LK_CHECK(text.size() <= UINT16_MAX);
  std::array<uint8_t, kLengthSize> length;
  StoreBe(text.size(), length);
  packed.insert(packed.end(), length.begin(), length.end());
  packed.insert(packed.end(), text.begin(), text.end());
}

}  // namespace

Param::Param(Type type, uint64_t bits) : type_(type) { AppendBe(bits, 8); }

Param::Param(double value) : Param(kDouble, std::bit_cast<uint64_t>(value)) {}

Param::Param(absl::Time value) : Param(kTimestamp, absl::ToInt64Microseconds(value - kEpoch)) {}

Param::Param(absl::Duration value) : Param(kInterval, absl::ToInt64Microseconds(value)) {
  AppendBe(0, 8);  // Days and months.
}

// Dimensions, whether there are NULLs, element type, length, index of the first element.
Param::Param(Type element, size_t count, ArrayHeader) : type_{element.array_oid, 0} {
  for (const uint64_t word : {size_t{1}, size_t{0}, size_t{element.oid}, count, size_t{1}}) {
    AppendBe(word, 4);
  }
}

void Param::Append(const Param& element) {
  LK_CHECK(!element.null_);
  AppendBe(element.bytes_.size(), 4);
  bytes_ += element.bytes_;
}

void Param::AppendBe(uint64_t value, size_t size) {
  while (size-- > 0) bytes_.push_back(static_cast<char>(value >> (8 * size)));
}

View Row::NextBytes() {
  LK_CHECK(column_ < PQnfields(result_));
  const std::string_view value(PQgetvalue(result_, row_, column_),
                               PQgetlength(result_, row_, column_));
  ++column_;
  return AsView(value);
}

std::optional<uint64_t> Row::NextOptional() {
  const View value = NextBytes();
  return value.empty() ? std::nullopt : std::optional(LoadBe(value));
}

double Row::NextDouble() { return std::bit_cast<double>(Next()); }

std::optional<absl::Time> Row::NextOptionalTime() {
  const std::optional<uint64_t> microseconds = NextOptional();
  if (!microseconds.has_value()) return std::nullopt;
  return kEpoch + absl::Microseconds(static_cast<int64_t>(*microseconds));
}

Result::Result(pg_result* owned) : result_(owned, PQclear) {}

int Result::size() const { return PQntuples(result_.get()); }

Row Result::operator[](int row) const {
  LK_CHECK(row < size());
  return {result_.get(), row};
}

int64_t Result::affected() const {
  int64_t count = 0;
  return absl::SimpleAtoi(PQcmdTuples(result_.get()), &count) ? count : 0;
}

void Statement::Append(std::string_view before, Param value, std::string_view after) {
  params.push_back(std::move(value));
  absl::StrAppend(&text, before, "$", params.size(), after);
}

Bytes Pack(std::span<const std::string> texts) {
  Bytes packed;
  for (const std::string& text : texts) AppendText(text, packed);
  return packed;
}

Bytes Pack(const Labels& labels) {
  Bytes packed;
  for (const auto& [name, value] : labels) {
    AppendText(name, packed);
    AppendText(value, packed);
  }
  return packed;
}

std::vector<std::string> UnpackTexts(View packed) {
  std::vector<std::string> texts;
  while (packed.size() >= kLengthSize) {
    const size_t size = std::min(LoadBe(packed.first(kLengthSize)), packed.size() - kLengthSize);
    texts.emplace_back(AsText(packed.subspan(kLengthSize, size)));
    packed = packed.subspan(kLengthSize + size);
  }
  return texts;
}

Labels UnpackLabels(View packed) {
  const std::vector<std::string> texts = UnpackTexts(packed);
  Labels labels;
  for (size_t i = 0; i + 1 < texts.size(); i += 2) labels.emplace(texts[i], texts[i + 1]);
  return labels;
}

}  // namespace leafkeep::sql
