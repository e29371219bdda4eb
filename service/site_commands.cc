#include "service/site_commands.h"

#include <filesystem>
#include <iostream>

#include "base/file.h"
#include "formats/public_key.h"
#include "service/confirm.h"
#include "storage/sites/sites.h"

namespace leafkeep {
namespace {

template <typename Contents>
absl::StatusOr<Contents> Load(const std::string& path) {
  ASSIGN_OR_RETURN(const Bytes file, ReadWholeFile(path));
  return Contents::Decode(file, path);
}

// Only a file of the same kind is replaced, since that can be written again, as a KEK cannot.
template <typename Contents>
absl::Status CheckOutput(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (path.empty() || path == "-")
    return Error(Reason::kBadRequest, "-o takes the name of a file.");
  if (!fs::exists(fs::symlink_status(path, error))) {
    RETURN_IF_ERROR(CreateFileOnce(path, Bytes(size_t{8} << 10)));
    fs::remove(path, error);
    return absl::OkStatus();
  }
  if (!fs::is_regular_file(fs::symlink_status(path, error)) ||
      (!fs::is_empty(path, error) && !Load<Contents>(path).ok())) {
    return Error(Reason::kBadRequest, path,
                 " exists, and this command did not write it. Choose another -o.");
  }
  return ProveWritable(fs::absolute(path, error).parent_path());
}

// Both sites print the same lines, for two people to compare.
void Show(const PackageHeader& header, std::ostream& out) {
  out << "Key         " << header.ref.key << " version " << header.ref.version << ", "
      << header.algorithm << "\n"
      << "Range       " << DescribeLeaves(header.first, header.end) << " ("
      << header.end - header.first << ")\n"
      << "Public key  " << ToHex(Sha256Of({header.public_key})) << "\n"
      << "Site        " << ToHex(header.site) << "\n"
      << "Package     " << ToHex(header.Fingerprint()) << "\n";
}

absl::Status CheckPublicKey(const Registry& registry, const PackageHeader& header,
                            const std::string& path) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(header.algorithm));
  ASSIGN_OR_RETURN(const Bytes file, ReadWholeFile(path));
  ASSIGN_OR_RETURN(const Bytes expected, formats::ReadPublicKey(registry, *algorithm, file));
  if (expected == header.public_key) return absl::OkStatus();
  return Error(Reason::kBadRequest, "the package is for another public key than ", path,
               ". Nothing was received.");
}

absl::Status ConfirmReceipt(const Invocation& invocation, const Receipt& receipt) {
  if (!receipt.is_new) {
    return Confirm(
        invocation,
        absl::StrCat(Describe(receipt.ref),
                     " has already received this range or a later one, and gains no leaf."));
  }
  if (receipt.given_up > 0) {
    std::cerr << "This gives up the " << receipt.given_up
              << " leaves that are left of the range before. Use them first, or they are lost.\n";
  }
  const std::string warning = absl::StrCat(
      "receive makes ", receipt.ref.key,
      " sign with this range here. Anyone can make a package for this site, so compare the ",
      invocation.sites.public_key.empty() ? "public key's and the " : "",
      "package's fingerprint with the other site.");
  if (!receipt.is_first) return Confirm(invocation, warning);
  return Vouch(
      invocation,
      warning +
          " Was this package, or a later one of this key, received before, here or in a copy of "
          "this site? If so, and the witness has been restored or copied since, do not go on: its "
          "leaves may have signed. Have a new range handed over instead.");
}

void AdvisePromotion(const PackageHeader& header, const Receipt& receipt) {
  const VersionRef& ref = receipt.ref;
  const bool promoted = header.lineage.has_value() && header.lineage->primary;
  if (ref.version == receipt.primary_version ||
      (ref.version < receipt.primary_version && !promoted)) {
    return;
  }
  std::cout << "Version " << receipt.primary_version << " still signs here by default. "
            << (promoted ? "The other site has promoted this one, so"
                         : "Once the other site promotes this one,")
            << " run `leafkeep key promote " << ref.key << " --key-version " << ref.version
            << "`.\n";
}

}  // namespace

absl::Status WriteSite(const Invocation& invocation, const StoreOptions& stores,
                       Observer& observer) {
  const std::string& path = invocation.sites.output;
  RETURN_IF_ERROR(CheckOutput<Site>(path));
  ASSIGN_OR_RETURN(const Site site, DescribeSite(stores, observer));
  RETURN_IF_ERROR(ReplaceFile(path, site.Encode()));
  std::cout << "Site        " << ToHex(site.Fingerprint()) << "\nWrote " << path
            << ". It holds no secret.\n";
  return absl::OkStatus();
}

absl::Status WritePackage(const Invocation& invocation, const StoreOptions& stores,
                          Observer& observer) {
  const SiteOptions& how = invocation.sites;
  ASSIGN_OR_RETURN(const Site to, Load<Site>(how.to));
  RETURN_IF_ERROR(CheckOutput<Package>(how.output));

  Digest shown{};
  const auto confirm = [&](const PackageHeader& header, uint64_t given_up) {
    shown = header.Fingerprint();
    Show(header, std::cerr);
    if (given_up > 0) {
      std::cerr << "Two sites cannot share a tree, so the " << given_up
                << " leaves before this range will sign nowhere.\n";
    }
    return Confirm(invocation,
                   how.again ? "hand-over writes this package again, and gives up no more leaves."
                             : "hand-over gives that site the key's secret, and these leaves for "
                               "good. Compare the site's fingerprint with someone there. (For a "
                               "package that was lost, use --again instead.)");
  };
  const VersionRef ref{invocation.key, invocation.version};
  ASSIGN_OR_RETURN(const Package package,
                   how.again ? HandOverAgain(stores, observer, ref, how.from, to, confirm)
                             : HandOver(stores, observer, ref, how.leaves, to, confirm));
  const PackageHeader& header = package.header;
  if (header.Fingerprint() != shown) {
    std::cout << "The key has signed meanwhile, so the range begins later:\n";
    Show(header, std::cout);
  }
  if (const absl::Status written = ReplaceFile(how.output, package.Encode()); !written.ok()) {
    return absl::Status(written.code(),
                        absl::StrCat(written.message(),
                                     " The range is handed over: write its package with --again."));
  }
  std::cout << "Handed over " << DescribeLeaves(header.first, header.end) << " of "
            << Describe(header.ref) << ", in " << how.output << ".\n";
  return absl::OkStatus();
}

absl::Status ReadPackage(const Invocation& invocation, const StoreOptions& stores,
                         const Registry& registry, Observer& observer) {
  const SiteOptions& how = invocation.sites;
  ASSIGN_OR_RETURN(const Package package, Load<Package>(how.package));
  if (!how.public_key.empty())
    RETURN_IF_ERROR(CheckPublicKey(registry, package.header, how.public_key));
  const auto confirm = [&](const Receipt& receipt) {
    Show(package.header, std::cerr);
    return ConfirmReceipt(invocation, receipt);
  };
  ASSIGN_OR_RETURN(const Receipt receipt,
                   Receive(stores, observer, package, {invocation.key, how.anchored, confirm}));
  std::cout << (receipt.is_new ? "Received it: " : "Nothing is new: ") << Describe(receipt.ref)
            << " has "
            << (receipt.next_leaf < receipt.end ? DescribeLeaves(receipt.next_leaf, receipt.end)
                                                : "no leaves")
            << " left here.\n";
  AdvisePromotion(package.header, receipt);
  return absl::OkStatus();
}

}  // namespace leafkeep
