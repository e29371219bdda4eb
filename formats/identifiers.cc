#include "formats/identifiers.h"

#include <array>

#include "core/schemes/lms/lms_params.h"
#include "core/schemes/xmss/xmss_sets.h"

namespace leafkeep::formats {
namespace {

enum class Origin : uint8_t { kStandard, kPrehash, kDraft, kBouncyCastle, kBotan };

struct Row {
  std::string_view oid;
  std::string_view family;
  Origin origin;
  std::string_view set = "";      // NOLINT(readability-redundant-string-init): may be left out.
  std::string_view prehash = "";  // NOLINT(readability-redundant-string-init): likewise.
  std::string_view curve = "";    // NOLINT(readability-redundant-string-init): likewise.
};
constexpr Row kRows[] = {
    {"1.2.840.113549.1.9.16.3.17", kHss, Origin::kStandard},
    {"1.3.6.1.5.5.7.6.34", kXmss, Origin::kStandard},
    {"1.3.6.1.5.5.7.6.35", kXmssMt, Origin::kStandard},
    {"2.16.840.1.101.3.4.3.20", kSlhDsa, Origin::kStandard, "SLH-DSA-SHA2-128s"},
    {"2.16.840.1.101.3.4.3.21", kSlhDsa, Origin::kStandard, "SLH-DSA-SHA2-128f"},
    {"2.16.840.1.101.3.4.3.22", kSlhDsa, Origin::kStandard, "SLH-DSA-SHA2-192s"},
    {"2.16.840.1.101.3.4.3.23", kSlhDsa, Origin::kStandard, "SLH-DSA-SHA2-192f"},
    {"2.16.840.1.101.3.4.3.24", kSlhDsa, Origin::kStandard, "SLH-DSA-SHA2-256s"},
    {"2.16.840.1.101.3.4.3.25", kSlhDsa, Origin::kStandard, "SLH-DSA-SHA2-256f"},
    {"2.16.840.1.101.3.4.3.26", kSlhDsa, Origin::kStandard, "SLH-DSA-SHAKE-128s"},
    {"2.16.840.1.101.3.4.3.27", kSlhDsa, Origin::kStandard, "SLH-DSA-SHAKE-128f"},
    {"2.16.840.1.101.3.4.3.28", kSlhDsa, Origin::kStandard, "SLH-DSA-SHAKE-192s"},
    {"2.16.840.1.101.3.4.3.29", kSlhDsa, Origin::kStandard, "SLH-DSA-SHAKE-192f"},
    {"2.16.840.1.101.3.4.3.30", kSlhDsa, Origin::kStandard, "SLH-DSA-SHAKE-256s"},
    {"2.16.840.1.101.3.4.3.31", kSlhDsa, Origin::kStandard, "SLH-DSA-SHAKE-256f"},
    {"1.2.840.10045.4.3.2", kEcdsa, Origin::kStandard, "ECDSA-P256-SHA256", "",
     "1.2.840.10045.3.1.7"},
    {"1.2.840.10045.4.3.3", kEcdsa, Origin::kStandard, "ECDSA-P384-SHA384", "", "1.3.132.0.34"},
    {"1.3.101.112", kEd25519, Origin::kStandard, "Ed25519"},
    {"2.16.840.1.101.3.4.3.17", kMlDsa, Origin::kStandard, "ML-DSA-44"},
    {"2.16.840.1.101.3.4.3.18", kMlDsa, Origin::kStandard, "ML-DSA-65"},
    {"2.16.840.1.101.3.4.3.19", kMlDsa, Origin::kStandard, "ML-DSA-87"},
    {"2.16.840.1.101.3.4.3.35", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHA2-128s", "SHA2-256"},
    {"2.16.840.1.101.3.4.3.36", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHA2-128f", "SHA2-256"},
    {"2.16.840.1.101.3.4.3.37", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHA2-192s", "SHA2-512"},
    {"2.16.840.1.101.3.4.3.38", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHA2-192f", "SHA2-512"},
    {"2.16.840.1.101.3.4.3.39", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHA2-256s", "SHA2-512"},
    {"2.16.840.1.101.3.4.3.40", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHA2-256f", "SHA2-512"},
    {"2.16.840.1.101.3.4.3.41", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHAKE-128s", "SHAKE-128"},
    {"2.16.840.1.101.3.4.3.42", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHAKE-128f", "SHAKE-128"},
    {"2.16.840.1.101.3.4.3.43", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHAKE-192s", "SHAKE-256"},
    {"2.16.840.1.101.3.4.3.44", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHAKE-192f", "SHAKE-256"},
    {"2.16.840.1.101.3.4.3.45", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHAKE-256s", "SHAKE-256"},
    {"2.16.840.1.101.3.4.3.46", kSlhDsa, Origin::kPrehash, "SLH-DSA-SHAKE-256f", "SHAKE-256"},
    {"0.4.0.127.0.15.1.1.13.0", kXmss, Origin::kDraft},
    {"0.4.0.127.0.15.1.1.14.0", kXmssMt, Origin::kDraft},
    {"1.3.6.1.4.1.22554.2.2", kXmss, Origin::kBouncyCastle},
    {"1.3.6.1.4.1.22554.2.3", kXmssMt, Origin::kBouncyCastle},
    {"1.3.6.1.4.1.25258.1.13", kHss, Origin::kBotan},
};

constexpr auto kStandardTypes = [] {
  std::array<StandardType, kStandardTypeCount> types;
  size_t count = 0;
  for (const Row& row : kRows) {
    if (row.origin == Origin::kStandard)
      types.at(count++) = {row.oid, row.family, row.set, row.curve};
  }
  return types;
}();
static_assert(!kStandardTypes.back().oid.empty());

struct TreeHash {
  std::string_view oid;
  std::string_view name;
  int bits;
};
constexpr TreeHash kTreeHashes[] = {
    {"2.16.840.1.101.3.4.2.1", "SHA2", 256},
    {"2.16.840.1.101.3.4.2.3", "SHA2", 512},
    {"2.16.840.1.101.3.4.2.11", "SHAKE", 256},
    {"2.16.840.1.101.3.4.2.12", "SHAKE", 512},
};

// SEQUENCE { 0, height, layers (XMSS^MT only), AlgorithmIdentifier of the hash }
std::string SetOfParameters(std::string_view family, DerReader parameters) {
  parameters.TakeInteger();
  std::string shape = absl::StrCat(parameters.TakeInteger());
  if (family == kXmssMt) absl::StrAppend(&shape, "/", parameters.TakeInteger());
  const std::string oid = parameters.TakeSequence().TakeOid();
  for (const TreeHash& hash : kTreeHashes) {
    if (hash.oid == oid) return absl::StrCat(family, "-", hash.name, "_", shape, "_", hash.bits);
  }
  return "";
}

bool IsLms(const Algorithm& algorithm) { return algorithm.info().family->name == kLms; }

const Row* RowOf(Origin origin, const Algorithm& algorithm) {
  const std::string_view family = IsLms(algorithm) ? kHss : algorithm.info().family->name;
  for (const Row& row : kRows) {
    if (row.origin == origin && row.family == family &&
        (row.set.empty() || row.set == algorithm.info().name)) {
      return &row;
    }
  }
  return nullptr;
}

std::optional<Bytes> IdentifierFrom(Origin origin, const Algorithm& algorithm) {
  const Row* row = RowOf(origin, algorithm);
  if (row == nullptr) return std::nullopt;
  return Der(Tag::kSequence, {DerOid(std::string(row->oid))});
}

}  // namespace

const StandardType& StandardTypeAt(size_t index) { return kStandardTypes.at(index); }

Identifier TakeIdentifier(DerReader& reader) {
  DerReader fields = reader.TakeSequence();
  Identifier identifier = {.oid = fields.TakeOid()};
  const bool has_curve = identifier.oid == kEcKey && fields.Peek(Tag::kOid);
  const std::string curve = has_curve ? fields.TakeOid() : "";
  if (!curve.empty()) identifier.oid = curve;
  for (const Row& row : kRows) {
    if ((curve.empty() ? row.oid : row.curve) != identifier.oid) continue;
    identifier.family = row.family;
    identifier.prehash = row.prehash;
    identifier.set = row.origin == Origin::kBouncyCastle
                         ? SetOfParameters(row.family, fields.TakeSequence())
                         : row.set;
  }
  return identifier;
}

bool Identifier::Names(const Algorithm& algorithm) const {
  return family == (IsLms(algorithm) ? kHss : algorithm.info().family->name) &&
         (set.empty() || set == algorithm.info().name);
}

absl::StatusOr<Bytes> StandardIdentifier(const Algorithm& algorithm) {
  if (std::optional<Bytes> der = IdentifierFrom(Origin::kStandard, algorithm)) {
    return *std::move(der);
  }
  return Error(Reason::kBadRequest, algorithm.info().name, " is a research scheme and has no ",
               "ASN.1 identifier. DER, X.509 and CMS need a standard one, such as LMS or SLH-DSA.");
}

std::optional<Bytes> DraftIdentifier(const Algorithm& algorithm) {
  return IdentifierFrom(Origin::kDraft, algorithm);
}

Bytes StandardKey(const Algorithm& algorithm, View public_key) {
  return Concat({IsLms(algorithm) ? kOneLevelKey : View(), public_key});
}

Bytes StandardSignature(const Algorithm& algorithm, View signature) {
  return Concat({IsLms(algorithm) ? kOneLevelSignature : View(), signature});
}

std::optional<Bytes> SubjectPublicKeyInfo(const Algorithm& algorithm, View public_key,
                                          bool prehash) {
  const Row* row = prehash ? RowOf(Origin::kPrehash, algorithm) : nullptr;
  if (row == nullptr) row = RowOf(Origin::kStandard, algorithm);
  if (row == nullptr) return std::nullopt;
  const Bytes type = row->curve.empty()
                         ? DerOid(std::string(row->oid))
                         : Concat({DerOid(std::string(kEcKey)), DerOid(std::string(row->curve))});
  return Der(Tag::kSequence,
             {Der(Tag::kSequence, {type}), DerBits(StandardKey(algorithm, public_key))});
}

std::optional<std::string> SetOfKey(std::string_view family, View public_key, View signature) {
  if (family == kXmss || family == kXmssMt) {
    return xmss::NameOfOid(family == kXmss ? xmss::Kind::kSingleTree : xmss::Kind::kMultiTree,
                           Reader(public_key).TakeBe(4));
  }
  std::optional<lms::Params> params;
  if (family == kLms) params = lms::ParamsOfLmsKey(public_key);
  if (family == kHss) {
    params = lms::ParamsOfHssKey(public_key, signature);
    if (!params.has_value()) params = lms::ParamsOfHssKey(public_key, {});
  }
  if (!params.has_value()) return std::nullopt;
  return params->Name();
}

Bytes XmssPublicKey(std::string_view set, View root, View pub_seed) {
  const std::optional<uint32_t> oid = xmss::OidOfName(set);
  if (!oid.has_value()) return {};
  std::array<uint8_t, 4> first = {};
  StoreBe(*oid, first);
  return Concat({first, root, pub_seed});
}

}  // namespace leafkeep::formats
