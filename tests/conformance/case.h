// One known answer: a line of a JSON Lines file.

#ifndef LEAFKEEP_TESTS_CONFORMANCE_CASE_H_
#define LEAFKEEP_TESTS_CONFORMANCE_CASE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"

namespace leafkeep::conformance {

// The members of a nested object are named as in "output.classical". Asking for a field that is
// missing or of another type ends the program, since the file is then not what it claims to be.
struct Case {
  bool Has(std::string_view name) const { return fields.contains(name); }
  const std::string& Text(std::string_view name) const;
  Bytes Hex(std::string_view name) const;
  Bytes HexOrEmpty(std::string_view name) const { return Has(name) ? Hex(name) : Bytes(); }
  uint64_t Integer(std::string_view name) const;
  std::vector<uint64_t> Integers(std::string_view name) const;
  double Real(std::string_view name) const;
  bool Flag(std::string_view name) const;

  // Fails unless field `name` holds the bytes `actual`.
  absl::Status Expect(std::string_view name, View actual) const;

  std::string file;  // Without its folder or extension.
  int line = 0;
  std::map<std::string, std::string, std::less<>> fields;
};

// The cases of every *.jsonl file in `folder`, in the order of names and lines.
absl::StatusOr<std::vector<Case>> ReadCases(const std::string& folder);

}  // namespace leafkeep::conformance

#endif  // LEAFKEEP_TESTS_CONFORMANCE_CASE_H_
