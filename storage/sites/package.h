// The two files that pass between sites. docs/formats/storage.md has their bytes.

#ifndef LEAFKEEP_STORAGE_SITES_PACKAGE_H_
#define LEAFKEEP_STORAGE_SITES_PACKAGE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "storage/types/key_info.h"

namespace leafkeep {

inline constexpr size_t kSitePublicKeySize = 1216;  // Of X25519MLKEM768.

// What a receiver publishes.
struct Site {
  // `file` is PEM, as Encode writes it or as an editor or a mail program has saved it.
  static absl::StatusOr<Site> Decode(View file, std::string_view name);
  Bytes Encode() const;
  Digest Fingerprint() const;

  uint64_t witness = 0;
  Bytes public_key;
  // For each exportable secret that it held when the file was written, by fingerprint: the leaf
  // below which it can take no range. This is advice to a giver, and no part of the fingerprint.
  std::map<Digest, uint64_t> closed_below;
};

// How a version stands in its key, at the site that gives it.
struct Lineage {
  bool primary = false;
  std::set<Digest> versions;  // The fingerprints of the key's secrets.
};

// What a package is for. The sealing of its secret binds all of it.
struct PackageHeader {
  // Without the lineage, which may differ when the package is written again.
  Digest Fingerprint() const;
  // What the sealing binds.
  Fields AsFields() const;

  Digest site{};
  uint64_t witness = 0;
  VersionRef ref;  // At the site that gave it.
  std::string algorithm;
  Bytes public_key;
  Derivation derivation = Derivation::kCurrent;
  uint64_t first = 0;
  uint64_t end = 0;
  std::optional<Lineage> lineage;  // Not in a package of format 1.
};

struct Package {
  // Takes any bytes, as Site::Decode does. Only opening the secret shows that it is unchanged.
  static absl::StatusOr<Package> Decode(View file, std::string_view name);
  Bytes Encode() const;

  PackageHeader header;
  Bytes encapsulation;
  Bytes sealed_secret;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_SITES_PACKAGE_H_
