// SQL statements and their results. Values travel as binary parameters, never inside the text.

#ifndef LEAFKEEP_STORAGE_POSTGRES_SQL_H_
#define LEAFKEEP_STORAGE_POSTGRES_SQL_H_

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "core/bytes.h"
#include "proto/labels.h"

struct pg_result;

namespace leafkeep::sql {

// A value with its type: bigint for integers and enumerations, bytea for bytes.
class Param {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a statement lists plain values.
  template <typename T>
    requires std::integral<T> || std::is_enum_v<T>
  Param(T value) : Param(kBigint, static_cast<uint64_t>(value)) {}
  Param(bool value) : type_(kBoolean), bytes_(1, value ? '\1' : '\0') {}
  Param(double value);
  Param(absl::Time value);
  Param(absl::Duration value);
  Param(std::string_view value) : type_(kText), bytes_(value) {}
  Param(std::string value) : type_(kText), bytes_(std::move(value)) {}
  template <std::convertible_to<View> T>
  Param(const T& value) : type_(kBytea), bytes_(AsText(value)) {}
  template <typename T>
  Param(const std::optional<T>& value) : Param(value.value_or(T{})) {
    null_ = !value.has_value();
  }
  // NOLINTEND(google-explicit-constructor)

  // The array of `field` of each item.
  template <typename Items, typename Field = std::identity>
  static Param Array(const Items& items, Field field = {}) {
    using Value = std::remove_cvref_t<decltype(std::invoke(field, *items.begin()))>;
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): only its type is used.
    Param array(Param(Value{}).type_, items.size(), ArrayHeader{});
    for (const auto& item : items) array.Append(std::invoke(field, item));
    return array;
  }

  unsigned type() const { return type_.oid; }
  const char* data() const { return null_ ? nullptr : bytes_.data(); }
  int size() const { return static_cast<int>(bytes_.size()); }

 private:
  struct Type {
    unsigned oid;
    unsigned array_oid;
  };
  struct ArrayHeader {};
  // From pg_type; they never change.
  static constexpr Type kBoolean{16, 1000}, kBytea{17, 1001}, kBigint{20, 1016}, kText{25, 1009},
      kDouble{701, 1022}, kTimestamp{1184, 1185}, kInterval{1186, 1187};

  Param(Type type, uint64_t bits);
  Param(Type element, size_t count, ArrayHeader);
  void Append(const Param& element);
  void AppendBe(uint64_t value, size_t size);

  Type type_;
  std::string bytes_;
  bool null_ = false;
};

// A time as the database will give it back, in whole microseconds.
inline absl::Time Stored(absl::Time time) { return absl::FromUnixMicros(absl::ToUnixMicros(time)); }

struct Statement {
  // Adds a parameter, and its place in the text.
  void Append(std::string_view before, Param value, std::string_view after = "");

  std::string text;
  std::vector<Param> params = {};
  // A literal, for a statement that runs with every batch: a connection may then keep its plan. One
  // name always goes with the same text and types, and that text reads no table by itself.
  const char* name = nullptr;
};

// Reads the columns of one row from left to right. NULL reads as zero or empty.
class Row {
 public:
  Row(const pg_result* result, int row) : result_(result), row_(row) {}

  View NextBytes();  // Valid while the Result lives.
  std::string NextText() { return std::string(AsText(NextBytes())); }
  template <typename T = uint64_t>
  T Next() {
    return static_cast<T>(LoadBe(NextBytes()));
  }
  // Zeros if the value has another size.
  template <typename Array>
  Array NextArray() {
    Array array{};
    if (const View value = NextBytes(); value.size() == array.size()) Copy(value, array);
    return array;
  }
  std::optional<uint64_t> NextOptional();
  double NextDouble();
  absl::Time NextTime() { return NextOptionalTime().value_or(absl::UnixEpoch()); }
  std::optional<absl::Time> NextOptionalTime();

 private:
  const pg_result* result_;
  int row_;
  int column_ = 0;
};

class Result {
 public:
  explicit Result(pg_result* owned);

  int size() const;
  bool empty() const { return size() == 0; }
  Row operator[](int row) const;
  int64_t affected() const;

 private:
  std::unique_ptr<pg_result, void (*)(pg_result*)> result_;
};

// Lists of texts in one column, which no encoding of the database can refuse or alter. Each text
// follows its length, in two big-endian bytes. Labels are each name and then its value, by name.
Bytes Pack(std::span<const std::string> texts);
Bytes Pack(const Labels& labels);

// These take any bytes. It is the row's tag that tells whether they are as they were written.
std::vector<std::string> UnpackTexts(View packed);
Labels UnpackLabels(View packed);

}  // namespace leafkeep::sql

#endif  // LEAFKEEP_STORAGE_POSTGRES_SQL_H_
