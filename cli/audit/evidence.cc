#include "cli/audit/evidence.h"

#include <set>

#include "base/crypto.h"
#include "cli/audit/exports.h"
#include "cli/audit/signature_folder.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "formats/signature.h"

namespace leafkeep::cli {
namespace {

// How far some files show a version to have got.
struct Reach {
  uint64_t records = 0;
  uint64_t next_leaf = 0;
  std::string path;  // Of the one that goes furthest.

  void Note(uint64_t end, const std::string& where) {
    ++records;
    if (end <= next_leaf) return;
    next_leaf = end;
    path = where;
  }
};

absl::StatusOr<Reach> ReachOfExport(const std::string& path, const v1::KeyVersion& version) {
  ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
  const Exports exports{.key = version.key(), .version = version.version()};
  Reach reach;
  RETURN_IF_ERROR(
      exports.ForEachEntryOf(file, [&](const std::string&, const v1::LedgerEntry& entry) {
        if (entry.kind() != v1::LEDGER_ENTRY_KIND_RECEIVED)
          reach.Note(entry.leaf() + entry.span(), path);
        return absl::OkStatus();
      }));
  return reach;
}

// Of the daemon's other versions with this algorithm.
absl::StatusOr<std::vector<Bytes>> RivalKeys(Session& session, const v1::KeyVersion& own) {
  std::vector<Bytes> keys;
  RETURN_IF_ERROR(ForEachKey(session, [&](const v1::Key& key) {
    if (key.algorithm() != own.algorithm()) return absl::OkStatus();
    for (const v1::KeyVersion& version : key.versions()) {
      if (NameOf(version) == NameOf(own)) continue;
      const absl::StatusOr<RemoteKey> rival = session.OpenKey(key.name(), version.version());
      if (rival.ok()) keys.push_back(ToBytes(rival->public_key()));
    }
    return absl::OkStatus();
  }));
  return keys;
}

absl::StatusOr<bool> IsByAnyOf(std::span<const Bytes> keys, const Algorithm& algorithm,
                               View signature, const std::string& message_path) {
  if (message_path.empty()) return false;
  ASSIGN_OR_RETURN(const InputFile message, InputFile::Open(message_path));
  for (const Bytes& key : keys) {
    const std::unique_ptr<Digester> digester = algorithm.StartVerify(key, signature);
    if (digester == nullptr) continue;
    RETURN_IF_ERROR(message.Read("Verifying", [&](View piece) {
      digester->Update(piece);
      return absl::OkStatus();
    }));
    if (algorithm.VerifyDigest(key, digester->Finish(), signature)) return true;
  }
  return false;
}

// A signature does not name its key. So each that fits the algorithm counts, unless the file beside
// it shows it to be another's. Those of a few-time key name no leaf, and are counted.
absl::StatusOr<Reach> ReachOfFolder(Session& session, const std::string& folder,
                                    const v1::KeyVersion& version) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, session.registry().Find(version.algorithm()));
  ASSIGN_OR_RETURN(const std::vector<SignatureFile> files, ListSignatureFiles(folder));
  ASSIGN_OR_RETURN(const std::vector<Bytes> rivals, RivalKeys(session, version));
  const AlgorithmInfo& info = algorithm->info();
  Reach reach;
  std::set<Digest> seen;
  for (const SignatureFile& file : files) {
    if (file.too_large) continue;
    ASSIGN_OR_RETURN(const Bytes contents, ReadFile(file.path, "a signature"));
    const auto signature = formats::ReadSignature(*algorithm, contents);
    if (!signature.ok() || signature->bytes.size() > info.signature_size) continue;
    const View bytes = signature->bytes;
    const std::optional<uint64_t> leaf = algorithm->LeafOf(bytes);
    const bool fits = info.family->usage == Usage::kStateful
                          ? leaf.has_value() && bytes.size() == info.signature_size
                          : algorithm->StartVerify(Bytes(info.public_key_size), bytes) != nullptr;
    if (!fits) continue;
    ASSIGN_OR_RETURN(const bool anothers, IsByAnyOf(rivals, *algorithm, bytes, file.message));
    if (anothers || !seen.insert(Sha256Of({bytes})).second) continue;
    reach.Note(leaf.has_value() ? *leaf + 1 : seen.size(), leaf.has_value() ? file.path : folder);
  }
  return reach;
}

absl::Status Judge(const Reach& reach, const std::string& source, const v1::KeyVersion& version,
                   uint64_t next_leaf) {
  if (reach.next_leaf > next_leaf) {
    return Error(Reason::kBadRequest, reach.path, " shows that ", NameOf(version),
                 " has used leaf ", reach.next_leaf - 1, ", so it cannot go on at leaf ", next_leaf,
                 ". It may have signed more than you have kept, so give --next-leaf well above ",
                 reach.next_leaf - 1, ". If that file is another key's, leave it out.");
  }
  Note(source, " has ", reach.records == 0 ? "nothing" : FormatCount(reach.records, "record"),
       " of ", NameOf(version),
       reach.records == 0 ? "." : absl::StrCat(", all below leaf ", next_leaf, "."));
  return absl::OkStatus();
}

}  // namespace

absl::Status Evidence::CheckUnused(Session& session, const v1::KeyVersion& version,
                                   uint64_t next_leaf) const {
  for (const std::string& path : exports) {
    ASSIGN_OR_RETURN(const Reach reach, ReachOfExport(path, version));
    RETURN_IF_ERROR(Judge(reach, path, version, next_leaf));
  }
  if (folder.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Reach reach, ReachOfFolder(session, folder, version));
  return Judge(reach, folder, version, next_leaf);
}

}  // namespace leafkeep::cli
