// Opens the stores for each command, and seals or opens its package.

#include "storage/sites/sites.h"

#include <utility>
#include <vector>

#include "storage/custody/custody.h"
#include "storage/custody/operation.h"
#include "storage/keys/generator.h"
#include "storage/rules/range_moves.h"
#include "storage/sites/ranges.h"
#include "storage/sites/sealing.h"

namespace leafkeep {
namespace {

struct OwnSite {
  Site site;
  Secret private_key;  // Empty if there is none.
};

absl::StatusOr<OwnSite> ReadOwnSite(Operations& operations) {
  OwnSite own;
  ASSIGN_OR_RETURN(own.site.witness, operations.KeepPaired());
  ASSIGN_OR_RETURN(own.private_key, operations.tables().ReadSiteKey());
  if (own.private_key.size() == 0) return own;
  ASSIGN_OR_RETURN(own.site.public_key, SitePublicKeyOf(own.private_key.view()));
  return own;
}

absl::Status MakeSiteKey(Operation operation) {
  RETURN_IF_ERROR(operation.LockCreation());
  ASSIGN_OR_RETURN(const Secret found, operation.rows().ReadSiteKey());
  if (found.size() > 0) return absl::OkStatus();
  RETURN_IF_ERROR(operation.rows().SaveSiteKey(NewSitePrivateKey()));
  return operation.Perform({ApprovalNeed::None(), EventOf("site")});
}

absl::StatusOr<Secret> OpenPackage(Operations& operations, const Package& package) {
  ASSIGN_OR_RETURN(const OwnSite own, ReadOwnSite(operations));
  RETURN_IF_ERROR(moves::CheckAddressee(package.header.witness, own.site.witness));
  if (own.site.Fingerprint() == package.header.site) return Unseal(package, own.private_key.view());
  return Error(
      Reason::kBadRequest,
      "this package is for a site key that the database lacks. Restore a backup from after "
      "`leafkeepd site` first ran, or run that again and have a new range handed over.");
}

}  // namespace

absl::StatusOr<Site> DescribeSite(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  Operations& operations = custody->operations;
  RETURN_IF_ERROR(operations.KeepPaired().status());
  RETURN_IF_ERROR(MakeSiteKey(operations.Begin()));
  ASSIGN_OR_RETURN(OwnSite own, ReadOwnSite(operations));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operations.tables().ReadVersions({}));
  for (const VersionRow& row : rows) {
    if (!*row.settings.exportable || row.failed()) continue;
    own.site.closed_below[row.fingerprint] =
        row.range_end == 0 || row.erased() ? kMaxCapacity : row.range_end;
  }
  return std::move(own.site);
}

absl::StatusOr<Package> HandOver(const StoreOptions& options, Observer& observer,
                                 const VersionRef& ref, std::optional<uint64_t> leaves,
                                 const Site& to, ConfirmHandOver confirm) {
  RETURN_IF_ERROR(Seal({}, to, Bytes(1)).status());  // A key that is no key must cost no leaf.
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  ASSIGN_OR_RETURN(const Consignment given,
                   GiveUpRange(custody->operations, ref, leaves, to, confirm));
  return Seal(given.header, to, given.secret.view());
}

absl::StatusOr<Package> HandOverAgain(const StoreOptions& options, Observer& observer,
                                      const VersionRef& ref, std::optional<uint64_t> first,
                                      const Site& to, ConfirmHandOver confirm) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  ASSIGN_OR_RETURN(const Consignment given,
                   FindGivenRange(custody->operations, ref, first, to, confirm));
  return Seal(given.header, to, given.secret.view());
}

absl::StatusOr<Receipt> Receive(const StoreOptions& options, Observer& observer,
                                const Package& package, const Reception& how) {
  if (!how.key.empty()) RETURN_IF_ERROR(CheckKeyName(how.key));
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  if (how.anchored && custody->anchor == nullptr) return NoAnchor();
  Operations& operations = custody->operations;
  ASSIGN_OR_RETURN(Secret secret, OpenPackage(operations, package));
  KeyManager keys(operations, custody->versions, custody->reports);
  const Generator generator{operations, custody->versions, custody->reports,
                            custody->tree_context()};
  return TakeRange(operations, keys, {package.header, std::move(secret)}, how,
                   [&](int64_t id) { generator.Generate(id, /*niceness=*/0); });
}

}  // namespace leafkeep
