// KeyManager: the calls that change nothing.

#include <ranges>

#include "storage/custody/key_reports.h"
#include "storage/keys/key_manager.h"

namespace leafkeep {
namespace {

using Keys = std::vector<std::shared_ptr<const OpenVersion>>;

PublicKey PublicPartOf(const OpenVersion& key) {
  return {key.ref.version, &key.algorithm, key.public_key};
}

// Nobody can tell what a destroyed version may have signed, so it verifies nothing here. Its public
// key stays available.
absl::StatusOr<Keys> OpenVerifying(Tables& tables, VersionCache& versions, const VersionRef& ref) {
  std::vector<VersionRow> rows;
  if (ref.version == 0) {
    ASSIGN_OR_RETURN(rows, tables.ReadVersionsOf(ref.key));
  } else {
    ASSIGN_OR_RETURN(rows.emplace_back(), tables.ReadVersion(ref));
  }
  Keys keys;
  for (const VersionRow& row : std::views::reverse(rows)) {
    if (!row.generated() || row.state == KeyState::kDestroyed) continue;
    ASSIGN_OR_RETURN(keys.emplace_back(), versions.Open(row));
  }
  if (keys.empty()) return rows.back().CheckEnabled();
  return keys;
}

}  // namespace

absl::StatusOr<KeyInfo> KeyManager::Get(const std::string& name) {
  return reports_.RefreshKey(name);
}

absl::StatusOr<std::vector<KeyInfo>> KeyManager::List(const std::string& after, size_t count) {
  if (!after.empty() && !CheckKeyName(after).ok()) {
    return Error(Reason::kBadRequest, "the page token is not from this service. Start again.");
  }
  ASSIGN_OR_RETURN(const auto rows,
                   operations_.tables().ReadVersions({.keys = count, .after = after}));
  return reports_.Report(rows);
}

absl::StatusOr<PublicKey> KeyManager::GetPublicKey(const VersionRef& ref) {
  ASSIGN_OR_RETURN(const VersionRow row, operations_.tables().ReadVersion(ref));
  ASSIGN_OR_RETURN(const auto key, versions_.Open(row));
  return PublicPartOf(*key);
}

absl::StatusOr<std::vector<PublicKey>> KeyManager::VerifyingKeys(const VersionRef& ref) {
  ASSIGN_OR_RETURN(const Keys keys, OpenVerifying(operations_.tables(), versions_, ref));
  std::vector<PublicKey> public_keys;
  for (const auto& key : keys) public_keys.push_back(PublicPartOf(*key));
  return public_keys;
}

absl::StatusOr<Genuineness> KeyManager::CheckGenuine(const VersionRef& ref, View message,
                                                     View signature) {
  ASSIGN_OR_RETURN(const Keys keys, OpenVerifying(operations_.tables(), versions_, ref));
  for (const auto& key : keys) {
    if (key->usage() != Usage::kFewTime) {
      return Error(Reason::kBadRequest, "only PRUNE-HORST keys can detect forgeries. For ",
                   key->algorithm.info().name,
                   ", verify the signature and look its leaf up in "
                   "`leafkeep audit export`.");
    }
    RETURN_IF_ERROR(key->CheckUsable());
    const std::unique_ptr<Digester> digester =
        key->algorithm.StartVerify(key->public_key, signature);
    if (digester == nullptr) continue;
    digester->Update(message);
    const Bytes digest = digester->Finish();
    // Only a valid signature gets a verdict, or callers could search for a message's secret seed.
    if (key->algorithm.VerifyDigest(key->public_key, digest, signature)) {
      return Genuineness{true, key->signer->IsGenuine(0, digest, signature), key->ref.version};
    }
  }
  return Genuineness{};
}

}  // namespace leafkeep
