#include "formats/cose.h"

#include <algorithm>
#include <string_view>

#include "base/armor.h"
#include "companions/ecdsa.h"
#include "formats/cbor.h"
#include "formats/identifiers.h"

namespace leafkeep::formats {
namespace {

constexpr uint64_t kSign1Tag = 18;
constexpr int64_t kAlgorithmLabel = 1;
constexpr int64_t kCriticalLabel = 2;

// IANA's numbers. The first for a set is written, since all verifiers know it. The second is from
// RFC 9864.
struct Number {
  int64_t number;
  std::string_view set;  // Or the family, for HSS.
};
constexpr Number kNumbers[] = {
    {-46, kHss},
    {-7, "ECDSA-P256-SHA256"},
    {-9, "ECDSA-P256-SHA256"},
    {-35, "ECDSA-P384-SHA384"},
    {-51, "ECDSA-P384-SHA384"},
    {-8, "Ed25519"},
    {-19, "Ed25519"},
    {-48, "ML-DSA-44"},
    {-49, "ML-DSA-65"},
    {-50, "ML-DSA-87"},
};

std::string_view NameInCose(const Algorithm& algorithm) {
  const std::string_view family = algorithm.info().family->name;
  return family == kLms || family == kHss ? kHss : std::string_view(algorithm.info().name);
}

std::optional<Bytes> HeaderFor(const Algorithm& algorithm) {
  const Number* row = std::ranges::find(kNumbers, NameInCose(algorithm), &Number::set);
  if (row == std::end(kNumbers)) return std::nullopt;
  return Concat({CborMap(1), CborInteger(kAlgorithmLabel), CborInteger(row->number)});
}

// Section 4.4: ["Signature1", protected, external data, payload]
Bytes PrefixWith(View header, uint64_t payload_size) {
  return Concat({CborArray(4), CborText("Signature1"), CborBytes(header.size()), header,
                 CborBytes(0), CborBytes(payload_size)});
}

struct Header {
  std::optional<int64_t> algorithm;
  bool critical = false;
};

Header TakeHeader(CborReader& reader) {
  Header header;
  for (uint64_t left = reader.Take(CborType::kMap).count; left > 0 && reader.ok(); --left) {
    const CborItem label = reader.TakeWhole();
    const CborItem value = reader.TakeWhole();
    if (label.type != CborType::kInteger) continue;
    header.critical |= label.integer == kCriticalLabel;
    if (label.integer == kAlgorithmLabel) header.algorithm = value.integer;
  }
  return header;
}

}  // namespace

absl::StatusOr<Bytes> CosePrefix(const Algorithm& algorithm, uint64_t payload_size) {
  if (const std::optional<Bytes> header = HeaderFor(algorithm)) {
    return PrefixWith(*header, payload_size);
  }
  return Error(Reason::kBadRequest, "no standard defines COSE for ", algorithm.info().name,
               ". Use an LMS, HSS, ECDSA, Ed25519 or ML-DSA key, or leave out --cose.");
}

Bytes WriteCose(const Algorithm& algorithm, View signature, std::optional<View> payload) {
  const Bytes header = HeaderFor(algorithm).value();
  Bytes written = StandardSignature(algorithm, signature);
  if (companions::IsEcdsa(algorithm.info())) {
    written = companions::ToFixedWidth(algorithm.info(), signature).value_or(written);
  }
  return Concat({CborTag(kSign1Tag), CborArray(4), CborBytes(header.size()), header, CborMap(0),
                 payload ? CborBytes(payload->size()) : CborNull(), payload.value_or(View()),
                 CborBytes(written.size()), written});
}

std::optional<Bytes> Cose::SignatureFor(const Algorithm& algorithm) const {
  if (std::ranges::find(kNumbers, algorithm_number, &Number::number)->set !=
      NameInCose(algorithm)) {
    return std::nullopt;
  }
  if (!companions::IsEcdsa(algorithm.info())) return signature;
  return companions::FromFixedWidth(algorithm.info(), signature).value_or(Bytes());
}

Bytes Cose::Prefix(uint64_t payload_size) const {
  return PrefixWith(protected_header, payload_size);
}

// Section 4.2: [protected, unprotected, payload or null, signature]
absl::StatusOr<std::optional<Cose>> ReadCose(View file) {
  const absl::StatusOr<Payload> decoded = Unarmor(file, "");
  const View cbor = decoded.ok() && decoded->armor != Armor::kPem ? decoded->bytes.view() : file;
  const Bytes tag = CborTag(kSign1Tag);  // libcbor 0.10 writes this tag, but will not read it.
  CborReader reader(cbor.subspan(AsText(cbor).starts_with(AsText(tag)) ? tag.size() : 0));
  if (reader.Take(CborType::kArray).count != 4) return std::nullopt;
  Cose cose = {.protected_header = ToBytes(reader.Take(CborType::kBytes).bytes)};
  const Header unprotected = TakeHeader(reader);
  const CborItem payload = reader.Take();
  if (payload.type == CborType::kBytes) cose.payload = ToBytes(payload.bytes);
  cose.signature = ToBytes(reader.Take(CborType::kBytes).bytes);
  if (!reader.done() || (!cose.payload && payload.type != CborType::kNull)) return std::nullopt;

  CborReader inner(cose.protected_header);
  const Header header = cose.protected_header.empty() ? Header() : TakeHeader(inner);
  if (!inner.done()) return std::nullopt;
  if (header.critical) {
    return Error(Reason::kBadRequest, "the COSE signature has critical headers, which are not ",
                 "supported. Verify it with a program that knows them.");
  }
  cose.algorithm_number = header.algorithm.value_or(unprotected.algorithm.value_or(0));
  if (std::ranges::count(kNumbers, cose.algorithm_number, &Number::number) == 0) {
    return Error(Reason::kBadRequest, "the COSE signature has the algorithm ",
                 cose.algorithm_number, ", which is not one of Leafkeep's.");
  }
  return cose;
}

}  // namespace leafkeep::formats
