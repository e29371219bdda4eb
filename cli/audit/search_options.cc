#include "cli/audit/search_options.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "base/crypto.h"
#include "cli/shell/console.h"
#include "core/framing.h"
#include "formats/cose.h"
#include "formats/pki/fields.h"
#include "formats/pki/signed_part.h"

namespace leafkeep::cli {

void SearchOptions::Declare(Parser& parser) {
  const auto add = [&](const char* name, std::string* value, const char* shown, const char* help) {
    parser.Add(name, value, help).Shown(shown).NotFromEnvironment();
  };
  add("--since", &since_, "TIME", "From this time, or the start of this day in UTC");
  add("--until", &until_, "TIME", "Before this time, or to the end of this day in UTC");
  add("--caller", &caller_, "NAME", "What this caller asked for");
  add("--request-id", &request_id_, "ID", "That caller's request with this id");
  labels_.Declare(parser, "What has this label; repeatable").NotFromEnvironment();
  claims_.Declare(parser, "What has this claim of the caller's token; repeatable")
      .NotFromEnvironment();
  add("--file", &path_, "FILE", "The signatures of this file, or the one that it holds");
  add("--signature", &signature_path_, "SIGNATURE", "The entry of this signature");
  add("--context", &context_, "HEX", "For --file: the context that it was signed with");
  add("--prehash", &prehash_, "HASH", "For --file: its pre-hash, unless that is a SHA-2");
}

absl::Status SearchOptions::Read() {
  if (!request_id_.empty() && caller_.empty()) {
    return absl::InvalidArgumentError(
        "--request-id needs --caller, since each has ids of its own.");
  }
  filter_.set_caller(caller_);
  filter_.set_request_id(request_id_);
  ASSIGN_OR_RETURN(const Labels labels, labels_.Parse());
  filter_.mutable_labels()->insert(labels.begin(), labels.end());
  ASSIGN_OR_RETURN(const Labels claims, claims_.Parse());
  filter_.mutable_claims()->insert(claims.begin(), claims.end());
  if (!path_.empty() && !signature_path_.empty())
    return Invalid("give either --file or --signature.");
  RETURN_IF_ERROR(ReadTimes());
  if (path_.empty() && !(context_ + prehash_).empty()) {
    return absl::InvalidArgumentError("--context and --prehash need --file.");
  }
  if (!FromHex(context_)) {
    return absl::InvalidArgumentError("--context takes pairs of hex digits, such as 6677.");
  }
  return path().empty() ? absl::OkStatus() : ReadFile();
}

absl::Status SearchOptions::ReadTimes() {
  absl::Time since = absl::InfinitePast();
  absl::Time until = absl::InfiniteFuture();
  const auto fill = [](absl::Time time, google::protobuf::Timestamp& message) {
    message.set_seconds(absl::ToUnixSeconds(time));
    message.set_nanos(static_cast<int32_t>(absl::ToTimespec(time).tv_nsec));
  };
  if (!since_.empty()) {
    ASSIGN_OR_RETURN(since, pki::ParseExactTime(since_, absl::ZeroDuration(), "--since"));
    fill(since, *filter_.mutable_since());
  }
  if (!until_.empty()) {
    ASSIGN_OR_RETURN(
        until, pki::ParseExactTime(until_, absl::Hours(24) - absl::Nanoseconds(1), "--until"));
    fill(until, *filter_.mutable_until());
  }
  if (since < until) return absl::OkStatus();
  return absl::InvalidArgumentError("--since must be before --until.");
}

absl::Status SearchOptions::ReadFile() {
  ASSIGN_OR_RETURN(file_, FileForms::Open(path()));
  ASSIGN_OR_RETURN(carried_, MessagesCarriedBy(file_->file()));
  if (signature_path_.empty() || !carried_.empty()) return absl::OkStatus();
  if (file_->file().size() > kMaxSmallFileSize)
    return Invalid(path(), " is no signature, and holds none. Try --file.");
  ASSIGN_OR_RETURN(const Bytes whole, file_->file().ReadAll());
  if (!pki::SignedPartsOf(whole).empty()) return absl::OkStatus();
  if (const auto cose = formats::ReadCose(whole).value_or(std::nullopt)) {
    bare_signature_ = {cose->signature};
  } else {
    ASSIGN_OR_RETURN(bare_signature_, formats::DecodeSignature(whole));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> SearchOptions::Narrow(Session& session,
                                           v1::ListLedgerEntriesRequest& request) {
  v1::LedgerFilter filter = filter_;
  if (file_.has_value()) {
    // What to look for depends on the algorithm, which any entry tells.
    v1::ListLedgerEntriesRequest first = request;
    first.set_page_size(1);
    ASSIGN_OR_RETURN(const auto page, session.Call(&Client::ListLedgerEntries, first));
    if (page.entries().empty()) return false;
    ASSIGN_OR_RETURN(const Algorithm* algorithm,
                     session.registry().Find(page.entries(0).algorithm()));
    ASSIGN_OR_RETURN(const bool may_match, NarrowToFile(*algorithm, filter));
    if (!may_match) return false;
  }
  if (any()) *request.mutable_filter() = std::move(filter);
  return true;
}

absl::StatusOr<bool> SearchOptions::NarrowToFile(const Algorithm& algorithm,
                                                 v1::LedgerFilter& filter) {
  if (bare_signature_.has_value()) {
    const Bytes raw = formats::FitSignature(algorithm, *bare_signature_).bytes;
    const std::optional<uint64_t> leaf = algorithm.LeafOf(raw);
    if (leaf.has_value()) filter.set_leaf(*leaf);
    return leaf.has_value() && raw.size() == algorithm.info().signature_size;
  }
  const Bytes context = *FromHex(context_);
  ASSIGN_OR_RETURN(std::vector<Form> forms, file_->With(algorithm, context, prehash_));
  for (const CarriedMessage& message : carried_) {
    for (const std::string_view hash : std::set<std::string_view>{"", message.hash}) {
      const absl::StatusOr<Bytes> frame =
          FrameFor(algorithm.info(), context, hash, message.bytes.size());
      if (frame.ok()) forms.push_back({message.how, ToBytes(Sha256Of({*frame, message.bytes}))});
    }
  }
  for (const Form& form : forms) {
    filter.add_digests(AsText(form.digest));
    if (std::ranges::count(compared_, form.how) == 0) compared_.push_back(form.how);
  }
  return !forms.empty();
}

void SearchOptions::Explain(uint64_t matches) const {
  if (bare_signature_.has_value()) {
    Note("A signature by itself shows only its leaf and the shape of its algorithm, and that of a ",
         "stateless or few-time key not even a leaf. To be sure of its entry, search with --file.");
  }
  if (matches > 0) {
    if (!carried_.empty() && !carried_[0].caveat.empty()) Note(carried_[0].caveat);
    return;
  }
  Note("No entry matches. An entry that was edited cannot be searched; `leafkeep audit check` ",
       "tells whether there is one.");
  if (compared_.empty()) return;
  Note("For ", file_->name(), ", the search compared ", absl::StrJoin(compared_, ", "), ". ",
       "For a context or another pre-hash, add --context or --prehash. If the file is a bare ",
       "signature, give it as --signature.");
}

}  // namespace leafkeep::cli
