#include "cli/commands/key_text.h"

#include <cmath>
#include <format>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/days.h"
#include "cli/shell/console.h"

namespace leafkeep::cli {
namespace {

constexpr uint32_t kPageSize = 100;
constexpr int kBarWidth = 10;

std::string StateOf(const v1::KeyVersion& version) {
  switch (version.state()) {
    case v1::KEY_STATE_PENDING_GENERATION:
      if (version.generation_queued()) return "queued";
      return std::format("generating {:.0f}%", std::floor(100 * version.generation_progress()));
    case v1::KEY_STATE_ENABLED:
      if (version.unconfirmed()) return "unconfirmed";
      if (!version.failure().empty()) return "stopped";
      return version.has_remaining() && version.remaining() == 0 ? "exhausted" : "enabled";
    case v1::KEY_STATE_DISABLED:
      return version.unconfirmed() ? "disabled, unconfirmed" : "disabled";
    case v1::KEY_STATE_DESTROYED:
      return "destroyed";
    case v1::KEY_STATE_GENERATION_FAILED:
      return "failed";
    default:
      return "unknown";
  }
}

// The bar is empty only when nothing is left.
std::string GaugeOf(const v1::KeyVersion& version) {
  if (version.state() == v1::KEY_STATE_DESTROYED ||
      version.state() == v1::KEY_STATE_GENERATION_FAILED) {
    return "-";
  }
  if (!version.has_remaining()) return "no limit";
  const uint64_t whole = version.capacity() - std::min(version.elsewhere(), version.capacity());
  const double share =
      static_cast<double>(version.remaining()) / static_cast<double>(std::max<uint64_t>(whole, 1));
  std::string bar;
  for (int i = 0; i < kBarWidth; ++i) bar += i < share * kBarWidth ? "█" : "░";
  return absl::StrCat(bar, " ", FormatNumber(version.remaining()), " of ", FormatNumber(whole));
}

std::string RunsOut(const v1::KeyVersion& version) {
  const std::string date = DateAfter(version.days_left(), absl::Now());
  return absl::StrCat("in ", DescribeDays(version.days_left()), date.empty() ? "" : ", on ", date);
}

std::string DayOf(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d", absl::FromUnixSeconds(time.seconds()), absl::UTCTimeZone());
}

std::string TextOf(const v1::LeafRange& range) {
  return absl::StrCat("leaves ", range.first_leaf(), " to ",
                      range.first_leaf() + range.leaves() - 1, " on ", DayOf(range.time()),
                      range.received() ? "" : ", to site " + range.site().substr(0, 16));
}

std::string NumberOf(const v1::KeyVersion& version) {
  return absl::StrCat(version.version(), version.primary() ? " (primary)" : "");
}

std::string UnanchoredOf(const v1::Key& key) {
  std::vector<uint32_t> numbers;
  for (const v1::KeyVersion& version : key.versions()) {
    const bool can_sign =
        version.state() == v1::KEY_STATE_ENABLED || version.state() == v1::KEY_STATE_DISABLED;
    if (can_sign && !version.anchored() && version.failure().empty()) {
      numbers.push_back(version.version());
    }
  }
  if (numbers.empty()) return "";
  return absl::StrCat(", but not version ", absl::StrJoin(numbers, ", "),
                      ". Run `leafkeep key update ", key.name(), " --anchored`");
}

void PrintFailures(const v1::Key& key) {
  for (const v1::KeyVersion& version : key.versions()) {
    if (!version.failure().empty()) Print("\n", NameOf(version), ": ", version.failure());
  }
}

}  // namespace

absl::StatusOr<v1::Key> GetKey(Session& session, const std::string& name) {
  v1::GetKeyRequest request;
  request.set_key(name);
  ASSIGN_OR_RETURN(const auto response, session.Call(&Client::GetKey, request));
  return response.key();
}

absl::Status ForEachKey(Session& session, absl::FunctionRef<absl::Status(const v1::Key&)> visit) {
  v1::ListKeysRequest request;
  request.set_page_size(kPageSize);
  return ForEachPage(session, &Client::ListKeys, request, [&](const auto& page) {
    for (const v1::Key& key : page.keys()) RETURN_IF_ERROR(visit(key));
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::KeyVersion> FindVersion(const v1::Key& key, uint32_t version) {
  if (version == 0) version = key.primary_version();
  for (const v1::KeyVersion& candidate : key.versions()) {
    if (candidate.version() == version) return candidate;
  }
  return Error(Reason::kKeyNotFound, key.name(), " has no version ", version,
               ". See `leafkeep key show ", key.name(), "`.");
}

std::string NameOf(const v1::KeyVersion& version) {
  return absl::StrCat(version.key(), " version ", version.version());
}

std::string RemainingOf(const v1::KeyVersion& version) {
  if (!version.has_remaining()) return "no limit on signatures";
  return FormatCount(version.remaining(), "signature") + " left";
}

std::vector<std::string> RangesOut(const v1::KeyVersion& version) {
  std::vector<std::string> texts;
  for (const v1::LeafRange& range : version.ranges()) {
    if (!range.received()) texts.push_back(TextOf(range));
  }
  return texts;
}

std::string ResearchNotice(Session& session, const std::string& algorithm) {
  const absl::StatusOr<const Algorithm*> known = session.registry().Find(algorithm);
  if (!known.ok() || (*known)->info().family->standard) return "";
  return absl::StrCat((*known)->info().family->name,
                      " is a research scheme, which has had far less analysis than the standards.");
}

void PrintKey(Session& session, const v1::Key& key) {
  const v1::KeySettings& settings = key.settings();
  std::vector<std::vector<std::string>> facts = {{"Key", key.name()},
                                                 {"Algorithm", key.algorithm()}};
  if (const std::string notice = ResearchNotice(session, key.algorithm()); !notice.empty()) {
    facts.push_back({"Caution", notice});
  }
  if (settings.max_signatures() != 0) {
    facts.push_back({"Limit", FormatCount(settings.max_signatures(), "signature") + " a version"});
  }
  if (settings.reserve() != 0) {
    facts.push_back({"Reserve", "the last " + FormatCount(settings.reserve(), "signature")});
  }
  if (settings.successor_at() != 0) {
    facts.push_back({"Successor", absl::StrCat("generated at ", settings.successor_at(), "% use")});
  }
  if (key.approvals_to_sign() + key.approvals_to_administer() > 0) {
    facts.push_back(
        {"Approvals", absl::StrCat(key.approvals_to_sign(), " to sign, ",
                                   key.approvals_to_administer(), " for an administrative act")});
  }
  if (settings.auto_promote()) facts.push_back({"Promotion", "automatic"});
  if (settings.exportable())
    facts.push_back({"Exportable", "to other sites, by `leafkeepd hand-over`"});
  if (settings.anchored()) facts.push_back({"Anchored", "in the daemon's TPM" + UnanchoredOf(key)});
  for (const v1::KeyVersion& version : key.versions()) {
    for (const v1::LeafRange& range : version.ranges()) {
      facts.push_back({range.received() ? "Received" : "Handed over",
                       absl::StrCat("version ", version.version(), ", ", TextOf(range))});
    }
    if (version.has_days_left() && version.remaining() > 0) {
      facts.push_back(
          {"Runs out", absl::StrCat("version ", version.version(), " ", RunsOut(version))});
    }
    if (!version.has_security_bits()) continue;
    facts.push_back({"Security", std::format("version {} has {:.0f} bits left (quantum)",
                                             version.version(), version.security_bits())});
  }
  PrintTable(facts);

  std::vector<std::vector<std::string>> rows = {
      {"VERSION", "CREATED", "STATE", "SPENT", "SKIPPED", "REMAINING"}};
  for (const v1::KeyVersion& version : key.versions()) {
    rows.push_back(
        {NumberOf(version), DayOf(version.create_time()), StateOf(version),
         FormatNumber(version.next_leaf() - std::min(version.elsewhere(), version.next_leaf())),
         FormatNumber(version.skipped()), GaugeOf(version)});
  }
  Print();
  PrintTable(rows);
  PrintFailures(key);
}

void PrintVersions(const google::protobuf::RepeatedPtrField<v1::Key>& keys) {
  std::vector<std::vector<std::string>> rows = {
      {"KEY", "VERSION", "ALGORITHM", "STATE", "REMAINING"}};
  for (const v1::Key& key : keys) {
    for (const v1::KeyVersion& version : key.versions()) {
      rows.push_back({key.name(),
                      key.versions_size() > 1 ? NumberOf(version) : absl::StrCat(version.version()),
                      key.algorithm(), StateOf(version), GaugeOf(version)});
    }
  }
  PrintTable(rows);
  for (const v1::Key& key : keys) PrintFailures(key);
}

void SettingsOptions::Declare(Parser& parser) {
  parser.Add("--max-signatures", &max_signatures_,
             "A lower capacity for each version, counted from leaf 0");
  parser.Add("--reserve", &reserve_, "Keep the last N leaves for the right sign-reserve");
  parser.Add("--successor-at", &successor_at_, "Generate the next version at this share of use")
      .Shown("PERCENT")
      .Between(0, 100);
  parser.AddFlag("--auto-promote", &auto_promote_,
                 "Switch to the successor when only the reserve is left; --auto-promote=false "
                 "turns that off");
  parser.AddFlag("--exportable", &exportable_,
                 "Allow ranges of leaves to be handed to other sites. Fixed when the key is made");
  parser.AddFlag("--anchored", &anchored_,
                 "Record its progress in the daemon's TPM too. It cannot be turned off");
}

v1::KeySettings SettingsOptions::ToProto() const {
  v1::KeySettings settings;
  if (max_signatures_) settings.set_max_signatures(*max_signatures_);
  if (reserve_) settings.set_reserve(*reserve_);
  if (successor_at_) settings.set_successor_at(*successor_at_);
  if (auto_promote_) settings.set_auto_promote(*auto_promote_);
  if (exportable_) settings.set_exportable(*exportable_);
  if (anchored_) settings.set_anchored(*anchored_);
  return settings;
}

}  // namespace leafkeep::cli
