// A key version, unwrapped and ready to sign. It never leaves storage.

#ifndef LEAFKEEP_STORAGE_TABLES_OPEN_VERSION_H_
#define LEAFKEEP_STORAGE_TABLES_OPEN_VERSION_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "core/algorithm.h"
#include "core/signer.h"
#include "storage/rules/range_moves.h"
#include "storage/tables/tagger.h"
#include "storage/tables/verified_layers.h"
#include "storage/types/key_info.h"

namespace leafkeep {

struct VersionSecrets {
  // The wrapping binds these, so an edited row does not open.
  int64_t id = 0;
  std::string name;
  uint32_t version = 0;
  Digest fingerprint{};
  std::string algorithm;
  bool pending = true;
  Bytes public_key;      // While pending: what an import expects, or empty.
  Bytes last_signature;  // While pending: what an import must reproduce, or empty.
  bool exportable = false;

  Secret secret;  // Empty once destroyed.
  Derivation derivation = Derivation::kCurrent;
  Secret tag_key;

  Bytes made_by;  // Creation::name. It is only written, with the pending row.
};

// Names a secret by the part that yields its one-time keys, under whatever algorithm it is used.
Digest FingerprintOf(const Algorithm& algorithm, View secret);

// Holds only what never changes. State and counters are read from the stores, under a lock.
struct OpenVersion {
  // Checks the secret against its fingerprint.
  static absl::StatusOr<std::shared_ptr<const OpenVersion>> Make(const VersionSecrets& secrets,
                                                                 const Algorithm& algorithm);

  Usage usage() const { return algorithm.info().family->usage; }
  // What the witness holds this secret to: one algorithm and one public key. Zeros while
  // the public key is not known.
  Digest Binding() const;
  // Fails if the key is destroyed or halted.
  absl::Status CheckUsable() const;

  const int64_t id;
  const VersionRef ref;
  const Algorithm& algorithm;
  const Digest fingerprint;
  const Bytes public_key;
  const bool exportable;
  const Tagger tagger;
  const std::unique_ptr<const Signer> signer;  // Null if the version is destroyed.
  // Derives whatever is derived a second time, from a copy of the secret of its own. No signature
  // shows a flipped bit in the key of the randomisers, and a replay would then sign another digest.
  const std::unique_ptr<const Signer> checker;

  // Set when this process cannot reproduce a root that is pinned or published.
  mutable std::atomic<bool> halted = false;
  // The last bottom tree that this process asked to have built ahead.
  mutable std::atomic<uint64_t> built_ahead = 0;
  mutable VerifiedLayers verified_layers = {};
};

// How many leaves lie under each leaf of the top tree: 1 unless there are several layers.
uint64_t LeavesPerTopLeaf(const Signer& signer);
Layout LayoutOf(const Signer& signer);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_OPEN_VERSION_H_
