#include "base/armor.h"

#include <iconv.h>
#include <openssl/asn1.h>
#include <sodium/utils.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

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

  void Put(char byte) {
    LK_CHECK(size_ < buffer_.size());
    buffer_.out()[size_++] = byte;
  }
  std::string_view text() const { return AsText(buffer_.view().first(size_)); }

 private:
  Secret buffer_;
  size_t size_ = 0;
};

size_t SizeOf(Lines lines) {
  size_t size = 0;
  for (const std::string_view line : lines) size += line.size();
  return size;
}

// libsodium does the decoding, since OpenSSL would look each digit of a secret up in a table.
struct Decoded {
  Secret bytes;
  bool whole;  // False if a digit is missing or spare, as may be so in one line of several.
};

std::optional<Decoded> DecodeHex(Lines lines) {
  SecretBuilder digits(SizeOf(lines) + 1);
  for (const std::string_view line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      if (i + 1 < line.size() && (line[i + 1] | 0x20) == 'x' && line[i] == '0') {
        ++i;
      } else if (!absl::StrContains(" \t:,", line[i])) {
        digits.Put(line[i]);
      }
    }
  }
  const size_t count = digits.text().size();
  if (count % 2 != 0) digits.Put('0');
  Secret bytes(count / 2 + 1);
  if (sodium_hex2bin(bytes.out().data(), bytes.size(), digits.text().data(), digits.text().size(),
                     nullptr, nullptr, nullptr) != 0) {
    return std::nullopt;
  }
  return Decoded{Secret(bytes.view().first(count / 2)), count % 2 == 0};
}

// Takes either alphabet. Padding is optional, but nothing may follow it.
std::optional<Decoded> DecodeBase64(Lines lines) {
  SecretBuilder digits(SizeOf(lines) + 3);
  bool padded = false;
  for (const std::string_view line : lines) {
    for (const char c : line) {
      padded |= c == '=';
      if (absl::StrContains(" \t\n=", c)) continue;
      if (padded) return std::nullopt;
      digits.Put(static_cast<char>(c + int{c == '-'} * ('+' - '-') + int{c == '_'} * ('/' - '_')));
    }
  }
  const size_t count = digits.text().size();
  while (digits.text().size() % 4 != 0) digits.Put('A');
  Secret bytes(count + 3);
  if (sodium_base642bin(bytes.out().data(), bytes.size(), digits.text().data(),
                        digits.text().size(), nullptr, nullptr, nullptr,
                        sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::nullopt;
  }
  return Decoded{Secret(bytes.view().first(count * 3 / 4)), count % 4 != 1};
}

bool IsHexLine(std::string_view line) { return DecodeHex({&line, 1}).has_value(); }

bool IsBase64Line(std::string_view line) {
  const std::vector<std::string_view> unpadded = absl::StrSplit(line, '=');
  return line.find_first_of(" \t") == std::string_view::npos && DecodeBase64(unpadded).has_value();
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
  size_t first = lines.size();
  for (; first > 0 && IsBase64Line(lines[first - 1]); --first) {
    const std::string_view above = lines[first - 1];
    const bool rule = above.find_first_not_of("-=_") == std::string_view::npos;
    if (first < lines.size() && (rule || above.size() < lines[first].size())) break;
  }
  return lines.subspan(first);
}

struct Block {
  Armor armor;
  size_t lines;
  std::optional<Decoded> data;
};

Block LastBlock(Lines lines) {
  // Hex is also base64, and the short last line of base64 may happen to be hex.
  const Lines hex = Tail(lines, IsHexLine);
  const Lines base64 = Base64Tail(lines);
  if (2 * SizeOf(hex) >= SizeOf(base64)) return {Armor::kHex, hex.size(), DecodeHex(hex)};
  return {Armor::kBase64, base64.size(), DecodeBase64(base64)};
}

// Whether the titles above `size` bytes of data hold as many again, give or take a slip of the
// hand: in lines of their own, or behind a label.
bool HoldsRival(Lines titles, size_t size) {
  const auto is_rival = [size](Lines lines) {
    const Block block = LastBlock(lines);
    return block.data && block.data->bytes.size() + 2 >= size &&
           block.data->bytes.size() <= size + 2;
  };
  for (const std::string_view line : titles) {
    std::vector<std::string_view> words = absl::StrSplit(line, absl::ByAnyChar(" \t=\"'"));
    words.push_back(line.substr(line.find_first_of(":=") + 1));
    for (const std::string_view word : words) {
      if (word.size() >= size && is_rival({&word, 1})) return true;
    }
  }
  while (!titles.empty()) {
    if (is_rival(titles)) return true;
    titles = titles.first(titles.size() - std::max<size_t>(1, LastBlock(titles).lines));
  }
  return false;
}

// What to do with a file that holds more than one thing.
enum class Several : uint8_t { kRefuse, kAllPemBlocks, kLastDigits };

absl::StatusOr<Payload> FromDigitsOrRaw(View file, std::string_view text, std::string_view what,
                                        Several several) {
  std::vector<std::string_view> lines;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    while (!line.empty() && (line.back() == ' ' || line.back() == '\t')) line.remove_suffix(1);
    while (!line.empty() && (line[0] == ' ' || line[0] == '\t')) line.remove_prefix(1);
    if (!line.empty() && line[0] != '#') lines.push_back(line);
  }
  auto [armor, count, data] = LastBlock(lines);
  if (!data.has_value() || !data->whole || data->bytes.size() < kMinPayloadSize) {
    return Payload{Armor::kRaw, "", Secret(file)};
  }
  if (several != Several::kLastDigits &&
      HoldsRival(Lines(lines).first(lines.size() - count), data->bytes.size())) {
    return Error(Reason::kBadRequest, what, " holds more than one block of hex or base64. Keep ",
                 "only the one meant, or put # before each line of the others.");
  }
  return Payload{armor, "", std::move(data->bytes)};
}

// `text` follows "-----BEGIN ". OpenSSL's reader would refuse a block that is indented or reflowed.
absl::StatusOr<Payload> FromPem(std::string_view text, std::string_view what) {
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
  std::optional<Decoded> data = DecodeBase64({&body, 1});
  if (!data.has_value() || !data->whole) {
    return Error(Reason::kBadRequest, what, " has damaged base64 between its BEGIN and END lines.");
  }
  return Payload{Armor::kPem, std::string(label), std::move(data->bytes)};
}

absl::StatusOr<std::vector<Payload>> PayloadsOf(View file, std::string_view what, Several several) {
  std::vector<Payload> payloads;
  const absl::StatusOr<Secret> decoded = DecodeText(file, what);
  const std::string_view text = decoded.ok() ? AsText(decoded->view()) : "";
  const std::vector<std::string_view> pieces = absl::StrSplit(text, kBegin);
  if (pieces.size() > 2 && several != Several::kAllPemBlocks) {
    return Error(Reason::kBadRequest, what, " holds several PEM blocks; keep only the one meant.");
  }
  for (size_t i = 1; i < pieces.size(); ++i) {
    ASSIGN_OR_RETURN(payloads.emplace_back(), FromPem(pieces[i], what));
  }
  if (payloads.empty()) {
    ASSIGN_OR_RETURN(payloads.emplace_back(), FromDigitsOrRaw(file, text, what, several));
  }
  return payloads;
}

absl::StatusOr<Secret> SecretOf(View file, size_t size, std::string_view what, Several several) {
  ASSIGN_OR_RETURN(std::vector<Payload> payloads, PayloadsOf(file, what, several));
  Payload& payload = payloads.front();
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

}  // namespace

bool IsUtf8(std::string_view text) {
  return ASN1_mbstring_copy(nullptr, AsView(text).data(), static_cast<int>(text.size()),
                            MBSTRING_UTF8, B_ASN1_UTF8STRING) > 0;
}

absl::StatusOr<Secret> ToUtf8(View file, std::string_view what) {
  const std::string_view mark = AsText(file).substr(0, 2);
  if (mark != "\xff\xfe" && mark != "\xfe\xff")
    return Secret(AsView(absl::StripPrefix(AsText(file), "\xef\xbb\xbf")));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"),
                                                          iconv_close);
  Secret converted(2 * file.size());
  char* in = const_cast<char*>(AsText(file).data());
  char* out = reinterpret_cast<char*>(converted.out().data());
  size_t unread = file.size(), room = converted.size();
  if (iconv(converter.get(), &in, &unread, &out, &room) == 0)
    return Secret(converted.view().first(converted.size() - room));
  return Error(Reason::kBadRequest, what, " is not text, or is UTF-16 that was cut short.");
}

absl::StatusOr<Secret> DecodeText(View file, std::string_view what) {
  ASSIGN_OR_RETURN(const Secret utf8, ToUtf8(file, what));
  SecretBuilder out(utf8.size());
  uint8_t before = 0;
  const bool wide = 2 * std::ranges::count(utf8.view(), 0) == std::ssize(utf8.view());
  for (const uint8_t c : utf8.view()) {
    if (wide && c == 0) continue;
    if (c < ' ' && c != '\r' && c != '\n' && c != '\t') {
      return Error(Reason::kBadRequest, what,
                   " is not text: it holds a control character. Save it as UTF-8.");
    }
    if (c != '\n' || before != '\r') out.Put(c == '\r' ? '\n' : static_cast<char>(c));
    before = c;
  }
  return Secret(AsView(out.text()));
}

std::string Payload::Describe() const {
  constexpr std::string_view kHow[] = {"", " in hex", " in base64", " in PEM"};
  return absl::StrCat(bytes.size(), bytes.size() == 1 ? " byte" : " bytes",
                      kHow[static_cast<size_t>(armor)]);
}

absl::StatusOr<Payload> Unarmor(View file, std::string_view what) {
  ASSIGN_OR_RETURN(std::vector<Payload> payloads, PayloadsOf(file, what, Several::kRefuse));
  return std::move(payloads.front());
}

absl::StatusOr<std::vector<Payload>> UnarmorAll(View file, std::string_view what) {
  return PayloadsOf(file, what, Several::kAllPemBlocks);
}

absl::StatusOr<Secret> DecodeSecret(View file, size_t size, std::string_view what) {
  return SecretOf(file, size, what, Several::kRefuse);
}

absl::StatusOr<Secret> DecodeLastSecret(View file, size_t size, std::string_view what) {
  return SecretOf(file, size, what, Several::kLastDigits);
}

}  // namespace leafkeep
