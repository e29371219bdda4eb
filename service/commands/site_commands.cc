// leafkeepd site, hand-over and receive: their files, and what they ask and print.

#include <filesystem>
#include <iostream>

#include "base/file.h"
#include "formats/public_key.h"
#include "service/commands/store_command.h"
#include "storage/sites/sites.h"

namespace leafkeep {
namespace {

template <typename Contents>
absl::StatusOr<Contents> LoadFile(const std::string& path) {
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
      (!fs::is_empty(path, error) && !LoadFile<Contents>(path).ok())) {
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

class SiteCommand : public StoreCommand {
  void DeclareOwn(Parser& parser) override {
    parser.ReadNoMoreVariables();
    parser.Add("-o,--output", &output_, "Where to write it").Shown("FILE").Required();
  }

  absl::Status Work(Log& /*log*/, Observer& observer) override {
    RETURN_IF_ERROR(CheckOutput<Site>(output_));
    ASSIGN_OR_RETURN(const Site site, DescribeSite(stores_, observer));
    RETURN_IF_ERROR(ReplaceFile(output_, site.Encode()));
    std::cout << "Site        " << ToHex(site.Fingerprint()) << "\nWrote " << output_
              << ". It holds no secret.\n";
    return absl::OkStatus();
  }

  std::string output_;
};

class HandOverCommand : public StoreCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareVersion(parser, ref_, "An exportable key").Required();
    const Option leaves =
        parser.Add("--leaves", &leaves_, "How many signatures the other site may make");
    parser.Add("--to", &to_, "What `leafkeepd site` wrote there").Shown("FILE").Required();
    parser.Add("-o,--output", &output_, "Where to write it").Shown("FILE").Required();
    const Option again =
        parser.AddFlag("--again", &again_, "Write a lost package again, and give up no more leaves")
            .Excludes(leaves);
    parser.Add("--from", &from_, "That package's first leaf. Default: the latest for that site")
        .Needs(again);
  }

  absl::Status Work(Log& /*log*/, Observer& observer) override {
    ASSIGN_OR_RETURN(const Site to, LoadFile<Site>(to_));
    RETURN_IF_ERROR(CheckOutput<Package>(output_));

    Digest shown{};
    const auto confirm = [&](const PackageHeader& header, uint64_t given_up) {
      shown = header.Fingerprint();
      Show(header, std::cerr);
      if (given_up > 0) {
        std::cerr << "Two sites cannot share a tree, so the " << given_up
                  << " leaves before this range will sign nowhere.\n";
      }
      return consent_.Confirm(
          again_ ? "hand-over writes this package again, and gives up no more leaves."
                 : "hand-over gives that site the key's secret and these leaves, for good. Ask "
                   "someone there for the site's fingerprint, and compare it with the one above. "
                   "(For a package that was lost, use --again instead.)");
    };
    ASSIGN_OR_RETURN(const Package package,
                     again_ ? HandOverAgain(stores_, observer, ref_, from_, to, confirm)
                            : HandOver(stores_, observer, ref_, leaves_, to, confirm));
    const PackageHeader& header = package.header;
    if (header.Fingerprint() != shown) {
      std::cout << "The key has signed meanwhile, so the range begins later:\n";
      Show(header, std::cout);
    }
    if (const absl::Status written = ReplaceFile(output_, package.Encode()); !written.ok()) {
      return absl::Status(
          written.code(),
          absl::StrCat(written.message(),
                       " The range is handed over: write its package with --again."));
    }
    std::cout << "Handed over " << DescribeLeaves(header.first, header.end) << " of "
              << Describe(header.ref) << ", in " << output_ << ".\n";
    return absl::OkStatus();
  }

  VersionRef ref_;
  std::string to_, output_;
  std::optional<uint64_t> leaves_, from_;
  bool again_ = false;
};

class ReceiveCommand : public StoreCommand {
  void DeclareOwn(Parser& parser) override {
    parser.ReadNoMoreVariables();
    parser.Add("--in", &package_, "What `leafkeepd hand-over` wrote").Shown("FILE").Required();
    parser
        .Add("--public-key", &public_keys_,
             "Refuse unless the package is for this public key or certificate")
        .Shown("FILE")
        .OneAtATime();
    parser.Add("--key", &key_, "Its name here. Default: as at the other site").Shown("NAME");
    parser.AddFlag("--anchored", &anchored_, "Anchor the whole key in this machine's TPM");
  }

  absl::Status Ask(const Receipt& receipt) const {
    if (!receipt.is_new) {
      return consent_.Confirm(
          absl::StrCat(Describe(receipt.ref),
                       " has already received this range or a later one, and gains no leaf."));
    }
    if (receipt.given_up > 0) {
      std::cerr << "This gives up the " << receipt.given_up
                << " leaves that are left of this site's current range. To keep them, use them "
                   "before you receive this package.\n";
    }
    const std::string warning = absl::StrCat(
        "receive makes ", receipt.ref.key,
        " sign with this range here. Anyone can make a package for this site, so ask the giving "
        "site for the ",
        public_keys_.empty() ? "public key's and the " : "", "package's fingerprint, and compare.");
    if (!receipt.is_first) return consent_.Confirm(warning);
    return consent_.Vouch(
        warning +
        "\nThis site has no record of an earlier package of this key. But a witness that was "
        "restored or copied forgets them. If this package or a later one was ever received, here "
        "or in a copy of this site, do not go on: its leaves may have signed. Have a new range "
        "handed over instead.\nGo ahead?");
  }

  absl::Status Work(Log& /*log*/, Observer& observer) override {
    ASSIGN_OR_RETURN(const Package package, LoadFile<Package>(package_));
    for (const std::string& path : public_keys_)
      RETURN_IF_ERROR(CheckPublicKey(*registry_, package.header, path));
    const auto confirm = [&](const Receipt& receipt) {
      Show(package.header, std::cerr);
      return Ask(receipt);
    };
    ASSIGN_OR_RETURN(const Receipt receipt,
                     Receive(stores_, observer, package, {key_, anchored_, confirm}));
    std::cout << (receipt.is_new ? "Received it: " : "Nothing is new: ") << Describe(receipt.ref)
              << " has "
              << (receipt.next_leaf < receipt.end ? DescribeLeaves(receipt.next_leaf, receipt.end)
                                                  : "no leaves")
              << " left here.\n";
    AdvisePromotion(package.header, receipt);
    return absl::OkStatus();
  }

  std::string package_, key_;
  std::vector<std::string> public_keys_;  // So that an empty word is no way round the check.
  bool anchored_ = false;
};

}  // namespace

void AddSiteCommands(DaemonCommands& program) {
  program.AddCommand("site", std::make_unique<SiteCommand>(),
                     "Write the file that another site needs to hand leaves to this one",
                     {"leafkeepd site -o site.pub"});
  program.AddCommand("hand-over", std::make_unique<HandOverCommand>(),
                     "Give a range of a key's leaves to another site, for good",
                     {"leafkeepd hand-over --key firmware --leaves 4096 --to site.pub -o package",
                      "leafkeepd hand-over --key firmware --again --to site.pub -o package"});
  program.AddCommand("receive", std::make_unique<ReceiveCommand>(),
                     "Take a range of leaves that another site handed over",
                     {"leafkeepd receive --in package --public-key firmware.pem"});
}

}  // namespace leafkeep
