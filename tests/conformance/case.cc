#include "tests/conformance/case.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

namespace leafkeep::conformance {
namespace {

void Require(bool holds, const Case& c, std::string_view name, std::string_view what) {
  if (holds) return;
  std::cerr << c.file << ":" << c.line << ": field " << name << " must be " << what << "\n";
  std::_Exit(EXIT_FAILURE);
}

void Flatten(const nlohmann::json& object, const std::string& prefix, Case& c) {
  for (const auto& [name, value] : object.items()) {
    if (value.is_object()) {
      Flatten(value, prefix + name + ".", c);
    } else {
      c.fields[prefix + name] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
}

}  // namespace

const std::string& Case::Text(std::string_view name) const {
  Require(Has(name), *this, name, "present");
  return fields.find(name)->second;
}

Bytes Case::Hex(std::string_view name) const {
  const std::optional<Bytes> bytes = FromHex(Text(name));
  Require(bytes.has_value(), *this, name, "hexadecimal");
  return *bytes;
}

uint64_t Case::Integer(std::string_view name) const {
  uint64_t value = 0;
  Require(absl::SimpleAtoi(Text(name), &value), *this, name, "an integer");
  return value;
}

std::vector<uint64_t> Case::Integers(std::string_view name) const {
  std::vector<uint64_t> values;
  for (const std::string_view item :
       absl::StrSplit(Text(name), absl::ByAnyChar("[,]"), absl::SkipEmpty())) {
    Require(absl::SimpleAtoi(item, &values.emplace_back()), *this, name, "an array of integers");
  }
  return values;
}

double Case::Real(std::string_view name) const {
  double value = 0;
  Require(absl::SimpleAtod(Text(name), &value), *this, name, "a number");
  return value;
}

bool Case::Flag(std::string_view name) const {
  Require(Text(name) == "true" || Text(name) == "false", *this, name, "true or false");
  return Text(name) == "true";
}

absl::Status Case::Expect(std::string_view name, View actual) const {
  const Bytes expected = Hex(name);
  if (Equal(expected, actual)) return absl::OkStatus();
  const size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  const auto excerpt = [at](View bytes) { return ToHex(bytes.subspan(at)).substr(0, 32); };
  return absl::UnknownError(absl::StrCat(name, " differs from byte ", at, ": expected ",
                                         excerpt(expected), " (", expected.size(), " bytes), got ",
                                         excerpt(actual), " (", actual.size(), " bytes)"));
}

absl::StatusOr<std::vector<Case>> ReadCases(const std::string& folder) {
  std::error_code error;
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".jsonl") paths.insert(entry.path());
  }
  if (error) return absl::NotFoundError(absl::StrCat(folder, ": ", error.message()));

  std::vector<Case> cases;
  for (const std::filesystem::path& path : paths) {
    std::ifstream in(path);
    int line = 0;
    for (std::string text; std::getline(in, text);) {
      Case& c = cases.emplace_back(Case{.file = path.stem(), .line = ++line});
      const auto object = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
      if (!object.is_object()) {
        return absl::DataLossError(absl::StrCat(path.string(), ":", line, ": not a JSON object"));
      }
      Flatten(object, "", c);
    }
    if (line == 0) return absl::DataLossError(path.string() + ": empty or unreadable");
  }
  return cases;
}

}  // namespace leafkeep::conformance
