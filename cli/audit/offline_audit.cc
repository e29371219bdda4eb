#include "cli/audit/offline_audit.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "base/crypto.h"
#include "cli/audit/signature_folder.h"
#include "cli/shell/files.h"
#include "formats/signature.h"
#include "leafkeep/v1/resources.pb.h"

namespace leafkeep::cli {
namespace {

std::string Sha256(View bytes) { return std::string(AsText(Sha256Of({bytes}))); }

// One distinct signature in the folder.
struct Released {
  std::string path;
  std::set<std::string> messages;  // The files that lie beside its copies.
  std::set<std::string> rivals;    // The key versions that spent its leaf in any way.
  std::set<std::string> fits;      // Those of them whose entry could be its own.
  uint64_t leaf = 0;
  std::set<std::string> digests;  // What the ledger would hold for `messages`.
  size_t hashes_tried = 0;
};

// Whether `digest` is that of the signature's message, signed whole or with --digest.
absl::StatusOr<bool> MessageFits(Released& released, const std::string& digest) {
  constexpr auto kHashes = std::to_array<std::string_view>({"sha256", "sha384", "sha512"});
  while (!released.digests.contains(digest) && released.hashes_tried < kHashes.size()) {
    const std::string_view hash = kHashes[released.hashes_tried++];
    for (const std::string& path : released.messages) {
      ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
      ASSIGN_OR_RETURN(const Bytes hashed, file.Digest(hash));
      if (hash == "sha256") released.digests.emplace(AsText(hashed));
      released.digests.insert(Sha256(hashed));
    }
  }
  return released.messages.empty() || released.digests.contains(digest);
}

class Auditor {
 public:
  Auditor(const Registry& registry, const OfflineAudit& audit)
      : registry_(registry), audit_(audit) {}

  absl::StatusOr<OfflineFindings> Run() && {
    RETURN_IF_ERROR(audit_.exports.ForEachEntry(std::bind_front(&Auditor::CheckEntry, this)));
    if (audit_.folder.empty()) return std::move(findings_);
    RETURN_IF_ERROR(ReadFolder());
    RETURN_IF_ERROR(audit_.exports.ForEachEntry(std::bind_front(&Auditor::Offer, this)));
    Assign();
    return std::move(findings_);
  }

 private:
  // The entries of a version must tile its leaves, in order.
  absl::Status CheckEntry(const std::string& version, const v1::LedgerEntry& entry) {
    ++findings_.entries;
    if (!algorithms_.contains(entry.algorithm())) {
      ASSIGN_OR_RETURN(algorithms_[entry.algorithm()], registry_.Find(entry.algorithm()));
    }
    if (!entry.tag_valid())
      Report(version, ": the entry of leaf ", entry.leaf(), " has a bad tag.");
    if (entry.kind() == v1::LEDGER_ENTRY_KIND_RECEIVED) return absl::OkStatus();
    uint64_t& next = findings_.ends[version];
    if (entry.leaf() < next) {
      Report(version, ": leaf ", entry.leaf(), " is repeated or out of order in the export.");
    } else if (entry.leaf() > next) {
      Report(version, ": the export lacks leaves ", next, " to ", entry.leaf() - 1, ".");
    }
    next = std::max(next, entry.leaf() + entry.span());
    return absl::OkStatus();
  }

  absl::Status ReadFolder() {
    ASSIGN_OR_RETURN(const std::vector<SignatureFile> files, ListSignatureFiles(audit_.folder));
    for (const SignatureFile& file : files) {
      bool known = false;
      if (!file.too_large) {
        ASSIGN_OR_RETURN(known, ReadSignature(file.path, file.message));
      }
      if (file.named_so && !known) {
        Report(file.path, ": not logged. It fits no algorithm of the export.");
      }
    }
    if (released_.empty() && findings_.leafless == 0 && findings_.problems.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(audit_.folder, " holds no signature that fits a key of the export."));
    }
    return absl::OkStatus();
  }

  // Returns whether the file has the shape of a signature by any key of the export.
  absl::StatusOr<bool> ReadSignature(const std::string& path, const std::string& message) {
    ASSIGN_OR_RETURN(const Bytes file, ReadFile(path, "a signature"));
    bool leafless = false;
    Released* released = nullptr;  // One, though the file fits both forms of an LMS tree.
    for (const auto& [name, algorithm] : algorithms_) {
      const auto signature = formats::ReadSignature(*algorithm, file);
      if (!signature.ok()) continue;
      const AlgorithmInfo& info = algorithm->info();
      if (const std::optional<uint64_t> leaf = algorithm->LeafOf(signature->bytes)) {
        if (released == nullptr) {
          released =
              &released_
                   .try_emplace(Sha256(signature->bytes), Released{.path = path, .leaf = *leaf})
                   .first->second;
        }
        if (!message.empty()) released->messages.insert(message);
        by_leaf_[name].emplace(*leaf, released);
      } else if (info.family->usage != Usage::kStateful) {
        leafless |=
            algorithm->StartVerify(Bytes(info.public_key_size), signature->bytes) != nullptr;
      }
    }
    if (leafless && released == nullptr) ++findings_.leafless;
    return released != nullptr || leafless;
  }

  // Shows an entry to the signatures that name one of its leaves.
  absl::Status Offer(const std::string& version, const v1::LedgerEntry& entry) {
    if (IsAboutRanges(entry)) return absl::OkStatus();
    const auto& signatures = by_leaf_[entry.algorithm()];
    for (auto at = signatures.lower_bound({entry.leaf(), nullptr});
         at != signatures.end() && at->first < entry.leaf() + entry.span(); ++at) {
      Released& released = *at->second;
      released.rivals.insert(version);
      bool fits = entry.kind() == v1::LEDGER_ENTRY_KIND_PRUNED;
      if (entry.kind() == v1::LEDGER_ENTRY_KIND_SIGNED) {
        ASSIGN_OR_RETURN(fits, MessageFits(released, entry.digest()));
      }
      if (fits) released.fits.insert(version);
    }
    return absl::OkStatus();
  }

  // Gives each signature an entry of its own. Those with the fewest choices go first.
  void Assign() {
    std::vector<const Released*> order;
    order.reserve(released_.size());
    for (const auto& [hash, released] : released_) order.push_back(&released);
    std::ranges::sort(order, {}, [](const Released* released) {
      return std::tuple(released->fits.empty(), released->fits.size(), released->path);
    });
    findings_.signatures = order.size();

    std::map<std::pair<std::string, uint64_t>, std::string> owners;  // Of each version's leaf.
    for (const Released* released : order) {
      const uint64_t leaf = released->leaf;
      if (released->fits.size() > 1) ++findings_.ambiguous;
      const auto claim = [&](const std::string& version) {
        return owners.try_emplace({version, leaf}, released->path).second;
      };
      if (std::ranges::any_of(released->fits, claim)) continue;

      std::vector<std::string> others;
      for (const auto& version : released->fits.empty() ? released->rivals : released->fits) {
        if (const auto owner = owners.find({version, leaf}); owner != owners.end()) {
          others.push_back(absl::StrCat(owner->second, " (", version, ")"));
        }
      }
      if (released->fits.empty()) {
        Report(released->path, ": leaf ", leaf, " is not logged",
               released->messages.empty() ? "." : " for the file beside it.");
        if (released->rivals.size() == 1) claim(*released->rivals.begin());
      }
      if (!others.empty()) {
        Report(released->path, ": leaf ", leaf, " is repeated. It also signed ",
               absl::StrJoin(others, " or "), ".");
      }
    }
  }

  void Report(const auto&... pieces) { findings_.problems.push_back(absl::StrCat(pieces...)); }

  const Registry& registry_;
  const OfflineAudit& audit_;
  std::map<std::string, const Algorithm*> algorithms_;
  std::map<std::string, Released> released_;  // By the signature's hash.
  std::map<std::string, std::set<std::pair<uint64_t, Released*>>> by_leaf_;  // By algorithm.
  OfflineFindings findings_;
};

}  // namespace

absl::StatusOr<OfflineFindings> RunOfflineAudit(const Registry& registry,
                                                const OfflineAudit& audit) {
  return Auditor(registry, audit).Run();
}

}  // namespace leafkeep::cli
