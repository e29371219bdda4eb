#include "storage/sites/package.h"

#include "base/armor.h"
#include "base/openssl.h"

namespace leafkeep {
namespace {

struct Kind {
  const char* pem_label;
  std::string_view label;  // The first field.
  std::string_view what;
};
constexpr uint64_t kMostVersion = 1'000'000;  // It leaves room for later ones.
constexpr size_t kHoldingSize = sizeof(Digest) + 8;
constexpr Kind kSite = {"LEAFKEEP SITE", "leafkeep site 1", "a site's file, from `leafkeepd site`"};
constexpr Kind kPackage = {"LEAFKEEP HAND-OVER", "leafkeep hand-over 1",
                           "a package, from `leafkeepd hand-over`"};

// The checksum tells damage on the way from a package for another site.
Bytes ToFile(const Kind& kind, const Fields& fields) {
  return Pem(kind.pem_label, Concat({fields.bytes(), Sha256Of({fields.bytes()})}));
}

absl::Status Damaged(std::string_view name) {
  return Error(Reason::kChecksumMismatch, name,
               " is damaged, or from a newer release. Copy it again, or have it written again.");
}

// Reads what Fields wrote, after the label.
class FieldReader {
 public:
  static absl::StatusOr<FieldReader> Open(const Kind& kind, View file, std::string_view name) {
    ASSIGN_OR_RETURN(Payload payload, Unarmor(file, name));
    if (payload.label != kind.pem_label)
      return Error(Reason::kBadRequest, name, " is not ", kind.what, ".");
    const View body = payload.bytes.view();
    const View fields = body.first(body.size() - std::min(body.size(), sizeof(Digest)));
    if (!Equal(Sha256Of({fields}), body.subspan(fields.size()))) return Damaged(name);
    FieldReader reader(std::move(payload.bytes), fields);
    if (reader.Text() != kind.label) return Damaged(name);
    return reader;
  }

  View Take() { return reader_.Take(reader_.TakeBe(8)); }
  std::string Text() { return std::string(AsText(Take())); }
  View Exactly(size_t size) {
    const View field = Take();
    sound_ &= field.size() == size;
    return sound_ ? field : View();
  }
  uint64_t Number(uint64_t most = UINT64_MAX) {
    const uint64_t number = LoadBe(Exactly(8));
    sound_ &= number <= most;
    return number;
  }
  // A field of records of one size.
  Reader Records(size_t size) {
    const View field = Take();
    sound_ &= field.size() % size == 0;
    return Reader(sound_ ? field : View());
  }
  bool has_more() const { return !reader_.rest().empty(); }
  bool done() const { return sound_ && reader_.done(); }

 private:
  FieldReader(Secret owner, View fields) : owner_(std::move(owner)), reader_(fields) {}

  Secret owner_;
  Reader reader_;
  bool sound_ = true;
};

Fields FieldsOf(const Site& site) {
  return Fields(kSite.label).Add(site.witness).Add(site.public_key);
}

Fields RangeFieldsOf(const PackageHeader& header) {
  Fields fields(kPackage.label);
  fields.Add(header.site).Add(header.witness).Add(header.ref.key).Add(header.ref.version);
  fields.Add(header.algorithm).Add(header.public_key).Add(static_cast<uint64_t>(header.derivation));
  fields.Add(header.first).Add(header.end);
  return fields;
}

Fields WithLineage(Fields fields, const std::optional<Lineage>& lineage) {
  if (!lineage.has_value()) return fields;
  Bytes versions;
  for (const Digest& one : lineage->versions)
    versions.insert(versions.end(), one.begin(), one.end());
  fields.Add(lineage->primary ? 1 : 0).Add(versions);
  return fields;
}

Digest TakeDigest(Reader& reader) {
  Digest digest;
  Copy(reader.Take(digest.size()), digest);
  return digest;
}

}  // namespace

absl::StatusOr<Site> Site::Decode(View file, std::string_view name) {
  ASSIGN_OR_RETURN(FieldReader fields, FieldReader::Open(kSite, file, name));
  Site site{fields.Number(), ToBytes(fields.Exactly(kSitePublicKeySize))};
  Reader held = fields.has_more() ? fields.Records(kHoldingSize) : Reader({});
  while (!held.done()) {
    uint64_t& leaf = site.closed_below[TakeDigest(held)];
    leaf = held.TakeBe(8);
  }
  if (!fields.done()) return Damaged(name);
  return site;
}

Bytes Site::Encode() const {
  Bytes held(closed_below.size() * kHoldingSize);
  Writer writer(held);
  for (const auto& [fingerprint, leaf] : closed_below) {
    writer.Put(fingerprint);
    writer.PutBe(leaf, 8);
  }
  return ToFile(kSite, held.empty() ? FieldsOf(*this) : FieldsOf(*this).Add(held));
}

Digest Site::Fingerprint() const { return Sha256Of({FieldsOf(*this).bytes()}); }

Fields PackageHeader::AsFields() const { return WithLineage(RangeFieldsOf(*this), lineage); }

Digest PackageHeader::Fingerprint() const { return Sha256Of({RangeFieldsOf(*this).bytes()}); }

absl::StatusOr<Package> Package::Decode(View file, std::string_view name) {
  ASSIGN_OR_RETURN(FieldReader fields, FieldReader::Open(kPackage, file, name));
  Package package;
  PackageHeader& header = package.header;
  std::ranges::copy(fields.Exactly(sizeof(Digest)), header.site.begin());
  header.witness = fields.Number();
  header.ref = {fields.Text(), static_cast<uint32_t>(fields.Number(kMostVersion))};
  header.algorithm = fields.Text();
  header.public_key = ToBytes(fields.Take());
  header.derivation =
      static_cast<Derivation>(fields.Number(static_cast<uint64_t>(Derivation::kLegacyXmss)));
  header.first = fields.Number(kMaxCapacity);
  header.end = fields.Number(kMaxCapacity);
  package.encapsulation = ToBytes(fields.Take());
  package.sealed_secret = ToBytes(fields.Take());
  if (fields.has_more()) {
    header.lineage = {.primary = fields.Number(1) == 1};
    for (Reader versions = fields.Records(sizeof(Digest)); !versions.done();) {
      header.lineage->versions.insert(TakeDigest(versions));
    }
  }
  if (!fields.done() || !CheckKeyName(header.ref.key).ok() || header.ref.version == 0 ||
      header.first >= header.end) {
    return Damaged(name);
  }
  return package;
}

Bytes Package::Encode() const {
  return ToFile(kPackage, WithLineage(RangeFieldsOf(header).Add(encapsulation).Add(sealed_secret),
                                      header.lineage));
}

}  // namespace leafkeep
