#include "base/armor.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace leafkeep {
namespace {

// Random bytes end in a line of this much hex or base64 with a chance below 2^-48.
constexpr size_t kMinPayloadSize = 16;
constexpr size_t kMaxLabelSize = 160;
constexpr std::string_view kBegin = "-----BEGIN ";
constexpr std::string_view kDashes = "-----";

using Lines = std::span<const std::string_view>;

// A secret whose size is known only once it is written.
class SecretBuilder {
 public:
  explicit SecretBuilder(size_t capacity) : buffer_(capacity) {}

  void Put(uint32_t byte) {
    LK_CHECK(size_ < buffer_.size());
    buffer_.out()[size_++] = static_cast<uint8_t>(byte);
  }
  Secret Finish() const { return Secret(buffer_.view().first(size_)); }

 private:
  Secret buffer_;
  size_t size_ = 0;
};

void PutUtf8(uint32_t point, SecretBuilder& out) {
  if (point < 0x80) return out.Put(point);
  int rest = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out.Put(0xff80U >> rest | point >> (6 * rest));
  while (rest-- > 0) out.Put(0x80 | (point >> (6 * rest) & 0x3f));
}

std::optional<Secret> FromUtf16(View file, bool big_endian) {
  if (file.size() % 2 != 0) return std::nullopt;
  const size_t high = big_endian ? 0 : 1;
  const auto unit = [&](size_t i) { return uint32_t{file[i + high]} << 8 | file[i + 1 - high]; };
  SecretBuilder out(file.size() / 2 * 3);
  for (size_t i = 0; i < file.size(); i += 2) {
    uint32_t point = unit(i);
    if (point >> 11 == 0xd800 >> 11) {  // A surrogate: the high one must precede a low one.
      i += 2;
      if (point >= 0xdc00 || i == file.size() || unit(i) >> 10 != 0xdc00 >> 10) return std::nullopt;
      point = 0x10000 + ((point & 0x3ff) << 10 | (unit(i) & 0x3ff));
    }
    PutUtf8(point, out);
  }
  return out.Finish();
}

// The place of `c` in low..high, counted from `first` + 1; or 0 outside. No branch, no table.
int Place(char c, char low, char high, int first) {
  return (((low - 1 - c) & (c - high - 1)) >> 8) & (c - low + first + 1);
}

// Both give -1 for a character that is no digit.
int HexDigit(char c) {
  return Place(c, '0', '9', 0) + Place(c, 'a', 'f', 10) + Place(c, 'A', 'F', 10) - 1;
}
int Base64Digit(char c) {
  return Place(c, 'A', 'Z', 0) + Place(c, 'a', 'z', 26) + Place(c, '0', '9', 52) +
         Place(c, '+', '+', 62) + Place(c, '/', '/', 63) + Place(c, '-', '-', 62) +
         Place(c, '_', '_', 63) - 1;
}

// Calls `take` with the value of each digit. False if the line holds anything else.
template <typename Take>
bool ScanHex(std::string_view line, Take take) {
  for (size_t i = 0; i < line.size(); ++i) {
    if (i + 1 < line.size() && (line[i + 1] | 0x20) == 'x' && line[i] == '0') {
      ++i;
    } else if (const int digit = HexDigit(line[i]); digit >= 0) {
      take(digit);
    } else if (!absl::StrContains(" \t:,", line[i])) {
      return false;
    }
  }
  return true;
}

size_t SizeOf(Lines lines) {
  size_t size = 0;
  for (const std::string_view line : lines) size += line.size();
  return size;
}

std::optional<Secret> FromHexLines(Lines lines) {
  SecretBuilder out(SizeOf(lines));
  uint32_t bits = 0;
  size_t digits = 0;
  for (const std::string_view line : lines) {
    ScanHex(line, [&](int digit) {
      bits = bits << 4 | digit;
      if (++digits % 2 == 0) out.Put(bits);
    });
  }
  if (digits % 2 != 0) return std::nullopt;
  return out.Finish();
}

// Padding is optional, but nothing may follow it.
std::optional<Secret> FromBase64Lines(Lines lines) {
  SecretBuilder out(SizeOf(lines));
  uint32_t bits = 0;
  int held = 0;
  bool padded = false;
  for (const std::string_view line : lines) {
    for (const char c : line) {
      if (c == ' ' || c == '\t' || c == '\n') continue;
      if (c == '=') {
        padded = true;
        continue;
      }
      const int digit = Base64Digit(c);
      if (digit < 0 || padded) return std::nullopt;
      bits = bits << 6 | digit;
      held += 6;
      if (held >= 8) out.Put(bits >> (held -= 8));
    }
  }
  if (held == 6) return std::nullopt;
  return out.Finish();
}

bool IsHexLine(std::string_view line) {
  return ScanHex(line, [](int /*digit*/) {});
}

bool IsBase64Line(std::string_view line) {
  return std::ranges::all_of(line, [](char c) { return Base64Digit(c) >= 0 || c == '='; });
}

// The lines below the last one that is not data.
Lines Tail(Lines lines, bool (*is_data)(std::string_view)) {
  size_t first = lines.size();
  while (first > 0 && is_data(lines[first - 1])) --first;
  return lines.subspan(first);
}

// A one-word title, or a rule of dashes, is in the alphabet of base64. Wrapping never makes a line
// shorter than the next, so what is above such a step is a title.
Lines Base64Tail(Lines lines) {
  lines = Tail(lines, IsBase64Line);
  size_t first = 0;
  for (size_t i = 1; i < lines.size(); ++i) {
    const bool rule = lines[i - 1].find_first_not_of("-=_") == std::string_view::npos;
    if (rule || lines[i - 1].size() < lines[i].size()) first = i;
  }
  return lines.subspan(first);
}

std::optional<Payload> FromDigits(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    while (!line.empty() && (line.back() == ' ' || line.back() == '\t')) line.remove_suffix(1);
    while (!line.empty() && (line[0] == ' ' || line[0] == '\t')) line.remove_prefix(1);
    if (!line.empty() && line[0] != '#') lines.push_back(line);
  }
  // Hex is also base64, and the short last line of base64 may happen to be hex.
  const Lines hex = Tail(lines, IsHexLine);
  const Lines base64 = Base64Tail(lines);
  const bool is_hex = 2 * SizeOf(hex) >= SizeOf(base64);
  std::optional<Secret> bytes = is_hex ? FromHexLines(hex) : FromBase64Lines(base64);
  if (!bytes.has_value() || bytes->size() < kMinPayloadSize) return std::nullopt;
  return Payload{is_hex ? Armor::kHex : Armor::kBase64, "", *std::move(bytes)};
}

// `text` follows "-----BEGIN ".
absl::StatusOr<Payload> FromPem(std::string_view text, std::string_view what) {
  if (absl::StrContains(text, kBegin)) {
    return Error(Reason::kBadRequest, what, " holds several PEM blocks; keep only the one meant.");
  }
  const std::string_view label = text.substr(0, text.find(kDashes));
  if (label.size() == text.size() || label.size() > kMaxLabelSize ||
      !std::ranges::all_of(label, absl::ascii_isprint)) {
    return Error(Reason::kBadRequest, what, " has a damaged BEGIN line; copy it again.");
  }
  text.remove_prefix(label.size() + kDashes.size());
  const size_t end = text.find(absl::StrCat("-----END ", label, kDashes));
  if (end == std::string_view::npos) {
    return Error(Reason::kBadRequest, what, " has no END line to match its BEGIN line; it may ",
                 "have been cut short.");
  }
  const std::string_view body = text.substr(0, end);
  if (absl::StartsWith(label, "ENCRYPTED") || absl::StrContains(body, "Proc-Type:")) {
    return Error(Reason::kBadRequest, what, " is an encrypted private key, which Leafkeep does ",
                 "not read. To import it, first decrypt it with the program that wrote it.");
  }
  std::optional<Secret> bytes = FromBase64Lines({&body, 1});
  if (!bytes.has_value()) {
    return Error(Reason::kBadRequest, what, " has damaged base64 between its BEGIN and END lines.");
  }
  return Payload{Armor::kPem, std::string(label), *std::move(bytes)};
}

}  // namespace

absl::StatusOr<Secret> DecodeText(View file, std::string_view what) {
  // Without a mark, UTF-16 shows in the zero half of its first character.
  const uint64_t start = file.size() >= 2 ? LoadBe(file.first(2)) : 0x2020;
  const bool big_endian = start == 0xfeff || start >> 8 == 0;
  std::optional<Secret> converted;
  if (big_endian || start == 0xfffe || (start & 0xff) == 0) {
    converted = FromUtf16(file, big_endian);
    if (!converted.has_value()) {
      return Error(Reason::kBadRequest, what, " is not text, or is UTF-16 that was cut short.");
    }
    file = converted->view();
  }
  if (AsText(file).starts_with("\xef\xbb\xbf")) file = file.subspan(3);

  SecretBuilder out(file.size());
  for (size_t i = 0; i < file.size(); ++i) {
    if (file[i] == '\r') {
      if (i + 1 == file.size() || file[i + 1] != '\n') out.Put('\n');
    } else if (file[i] >= ' ' || file[i] == '\n' || file[i] == '\t') {
      out.Put(file[i]);
    } else {
      return Error(Reason::kBadRequest, what, " is not text: it holds a control character.");
    }
  }
  return out.Finish();
}

std::string Payload::Describe() const {
  constexpr std::string_view kHow[] = {"", " in hex", " in base64", " in PEM"};
  return absl::StrCat(bytes.size(), bytes.size() == 1 ? " byte" : " bytes",
                      kHow[static_cast<size_t>(armor)]);
}

absl::StatusOr<Payload> Unarmor(View file, std::string_view what) {
  if (const absl::StatusOr<Secret> decoded = DecodeText(file, what); decoded.ok()) {
    const std::string_view text = AsText(decoded->view());
    if (const size_t begin = text.find(kBegin); begin != std::string_view::npos) {
      return FromPem(text.substr(begin + kBegin.size()), what);
    }
    if (std::optional<Payload> payload = FromDigits(text)) return *std::move(payload);
  }
  return Payload{Armor::kRaw, "", Secret(file)};
}

absl::StatusOr<Secret> DecodeSecret(View file, size_t size, std::string_view what) {
  ASSIGN_OR_RETURN(Payload payload, Unarmor(file, what));
  if (payload.armor == Armor::kPem) {
    return Error(Reason::kBadRequest, what, " is a PEM block labelled ", payload.label,
                 ", but must be ", size, " bytes: raw, hex or base64.");
  }
  if (payload.bytes.size() == size) return std::move(payload.bytes);
  if (file.size() == size) {
    return Error(Reason::kBadRequest, what, " could be ", size, " raw bytes or ",
                 payload.Describe(), ". Write all ", size, " bytes as ", 2 * size, " hex digits.");
  }
  std::string_view cause;
  if (payload.armor == Armor::kRaw && !file.empty()) {
    if (file.size() > size && file.size() <= size + 2 && file.back() == '\n') {
      cause = " A line end seems to have been added to raw bytes.";
    } else if (DecodeText(file, what).ok()) {
      cause = " It is text, but not whole hex or base64: look for a stray or missing character.";
    }
  }
  return Error(Reason::kBadRequest, what, " holds ", payload.Describe(), ", but must hold ", size,
               ": raw, hex or base64.", cause);
}

}  // namespace leafkeep
