#include "service/telemetry/status_page.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <string_view>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/days.h"
#include "base/version.h"
#include "storage/types/forecast.h"

namespace leafkeep {
namespace {

constexpr double kFewDays = 30;
constexpr double kLowShare = 0.1;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="refresh" content="30">
<title>Leafkeep status</title>
<style>
:root { color-scheme: light dark; --page: #fff; --text: #1c2420; --dim: #5d6862; --line: #dde3df;
  --good: #1d7a46; --warn: #9a6100; --bad: #c0271d; }
@media (prefers-color-scheme: dark) {
  :root { --page: #131715; --text: #e4eae6; --dim: #97a39c; --line: #2e3632;
    --good: #55c487; --warn: #e6ad45; --bad: #ff8078; }
}
body { max-width: 68rem; margin: 0 auto; padding: 1.5rem; background: var(--page);
  color: var(--text); font: 15px/1.4 system-ui, sans-serif; }
header { display: flex; flex-wrap: wrap; gap: .4rem 1.5rem; align-items: baseline; }
h1 { margin: 0 auto 0 0; font-size: 1.4rem; }
main { overflow-x: auto; margin: 1rem 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .55rem 1.2rem .55rem 0; border-bottom: 1px solid var(--line); text-align: left;
  vertical-align: top; }
thead th, small, footer { color: var(--dim); font-size: .85rem; font-weight: 400; }
tbody th { min-width: 9rem; overflow-wrap: anywhere; }
tr > :nth-child(n + 3) { white-space: nowrap; }
@media (max-width: 50rem) { tr > :nth-child(2) { display: none; } .bar.bar { min-width: 5rem; } }
@media (max-width: 36rem) {
  body { padding: 1rem; }
  h1 { flex-basis: 100%; }
  thead { display: none; }
  tr { display: grid; grid-template-columns: minmax(0, 1fr) 9rem; border-bottom: 1px solid var(--line);
    padding: .4rem 0; }
  th, td { padding: .15rem .8rem .15rem 0; border: 0; }
  tr > :nth-child(n + 3) { white-space: normal; }
}
small { display: block; }
h1 small { display: inline; }
a { color: inherit; }
.bar { min-width: 11rem; height: .5rem; margin: .4rem 0 .45rem; border-radius: .25rem;
  background: var(--line); overflow: hidden; }
.bar div { height: 100%; background: currentColor; }
.good { color: var(--good); } .warn { color: var(--warn); } .bad { color: var(--bad); }
.idle { color: var(--dim); }
</style></head><body>
)";

// In the order of the table: what needs attention comes first.
enum Tone : uint8_t { kBad, kWarn, kGood, kIdle };
constexpr std::string_view kToneClasses[] = {"bad", "warn", "good", "idle"};

struct Row {
  const VersionInfo* version;
  std::string_view state;
  Tone tone;
  std::optional<double> days_left;
};

std::string Escape(std::string_view text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

std::string Count(uint64_t number) {
  if (number >= uint64_t{1} << 50 && std::has_single_bit(number)) {
    return absl::StrCat("2<sup>", std::countr_zero(number), "</sup>");
  }
  std::string digits = absl::StrCat(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

double ShareLeft(const VersionInfo& version) {
  return static_cast<double>(version.remaining()) /
         static_cast<double>(std::max<uint64_t>(version.own_capacity(), 1));
}

// Only a primary version raises a warning by running out: the others are retired or waiting.
Row Judge(const VersionInfo& version, absl::Time now) {
  if (version.generation_failed()) return {&version, "Generation failed", kBad};
  if (version.generating()) return {&version, version.queued ? "Queued" : "Generating", kGood};
  if (version.state == KeyState::kDestroyed) return {&version, "Destroyed", kIdle};
  if (version.unconfirmed()) {
    return {&version, "Unconfirmed", version.state == KeyState::kEnabled ? kBad : kIdle};
  }
  if (!version.failure.ok()) return {&version, "Stopped", kBad};
  if (version.state == KeyState::kDisabled) return {&version, "Disabled", kIdle};
  if (version.remaining() == 0) return {&version, "Exhausted", version.primary ? kBad : kIdle};
  const std::optional<double> days = DaysLeft(version, now);
  const bool low = days ? *days < kFewDays : ShareLeft(version) < kLowShare;
  return low && version.primary ? Row{&version, "Running low", kWarn, days}
                                : Row{&version, "Enabled", kGood, days};
}

std::string Bar(double share, Tone tone, std::string_view caption) {
  return std::format(
      R"(<div class="bar {}"><div style="width:{:.1f}%"></div></div><small>{}</small>)",
      kToneClasses[tone], 100 * share, caption);
}

std::string Remaining(const Row& row) {
  const VersionInfo& version = *row.version;
  if (version.state == KeyState::kPending) {
    return Bar(version.progress, kIdle, std::format("{:.0f}% generated", 100 * version.progress));
  }
  if (version.state == KeyState::kDestroyed) {
    return absl::StrCat("None<small>", Count(version.next_leaf), " used</small>");
  }
  if (!version.bounded()) {
    return absl::StrCat("No limit<small>",
                        Count(version.next_leaf - std::min(version.elsewhere, version.next_leaf)),
                        " signed</small>");
  }
  return Bar(ShareLeft(version), row.tone,
             absl::StrCat(Count(version.remaining()), " of ", Count(version.own_capacity())));
}

std::string Ranges(const VersionInfo& version) {
  std::string html;
  for (const LeafRange& range : version.ranges) {
    absl::StrAppend(&html, "<small>", range.received ? "Received" : "Handed over", " leaves ",
                    Count(range.first), " to ", Count(range.end() - 1), "</small>");
  }
  return html;
}

std::string RunsOut(const Row& row, absl::Time now) {
  if (!row.days_left) return R"(<span class="idle">&ndash;</span>)";
  const std::string date = DateAfter(*row.days_left, now);
  return absl::StrCat(date, "<small>in ", DescribeDays(*row.days_left), "</small>");
}

std::string CertificateNotice(const TlsLives& certificates, absl::Time now) {
  const absl::Status usable = certificates.Check(now);
  if (usable.ok()) return "";
  return absl::StrCat(R"(<p class="bad">No caller can connect: )", usable.message(), ".</p>");
}

// The port is open to anyone, so advice that may name hosts and files stays in the log.
std::string_view Cause(const absl::Status& failure) {
  const std::optional<Reason> reason = ReasonOf(failure);
  return reason ? NameOf(*reason) : failure.message();
}

void AppendRow(const Row& row, absl::Time now, std::string& html) {
  const VersionInfo& version = *row.version;
  html += std::format(
      R"(<tr><th scope="row">{}<small>version {}{}</small></th><td>{}</td>)"
      R"(<td><span class="{}">{}</span><small>{}</small></td><td>{}</td><td>{}</td></tr>)"
      "\n",
      Escape(version.key), version.version,
      absl::StrCat(version.primary ? ", primary" : "", version.anchored ? ", anchored" : ""),
      Escape(version.algorithm->info().name), kToneClasses[row.tone], row.state,
      Escape(Cause(version.failure)), Remaining(row) + Ranges(version), RunsOut(row, now));
}

std::string StoreState(std::string_view name, const absl::Status& status) {
  return std::format(R"(<span>{} <b class="{}">{}</b></span>)", name,
                     kToneClasses[status.ok() ? kGood : kBad], status.ok() ? "up" : "down");
}

}  // namespace

std::string RenderStatusPage(const std::vector<KeyInfo>& keys, const StoreHealth& health,
                             const TlsLives& certificates, absl::Time now) {
  std::vector<Row> rows;
  for (const KeyInfo& key : keys) {
    for (const VersionInfo& version : key.versions) rows.push_back(Judge(version, now));
  }
  std::ranges::stable_sort(rows, {}, [](const Row& row) {
    return std::pair(row.tone, row.days_left.value_or(HUGE_VAL));
  });

  std::string html = absl::StrCat(
      kHead, "<header><h1>Leafkeep <small>", kVersion, "</small></h1>",
      StoreState("Database", health.database), StoreState("Witness", health.witness),
      health.kek.ok() ? "" : StoreState("KEK", health.kek),
      health.anchor_up.value_or(true) ? "" : StoreState("TPM", absl::UnavailableError("")),
      R"(<span class="idle">Last sweep )", Count(absl::ToInt64Seconds(health.last_sweep.Elapsed())),
      " s ago</span></header>\n<main>");
  html += CertificateNotice(certificates, now);
  if (health.lost_versions > 0) {
    absl::StrAppend(&html, R"(<p class="bad">Key versions that the database has lost: )",
                    Count(health.lost_versions),
                    ". <code>leafkeep audit check</code> names them.</p>");
  }
  if (std::ranges::any_of(rows, [](const Row& row) { return row.version->unconfirmed(); })) {
    html +=
        R"(<p class="bad">Both stores were restarted, restored or copied, so some keys do not sign )"
        "until an administrator has run <code>leafkeep key confirm --all</code>.</p>";
  }
  if (health.waiting_approvals.in_all > 0) {
    absl::StrAppend(&html, R"(<p class="warn">Calls waiting for approval: )",
                    Count(health.waiting_approvals.in_all),
                    ". <code>leafkeep approval list</code> shows them.</p>");
  }
  if (rows.empty()) {
    html +=
        "<p>There are no keys yet. Make one with "
        "<code>leafkeep key create NAME --algorithm XMSS-SHA2_16_256</code>.</p>";
  } else {
    html +=
        "<table><thead><tr><th>Key</th><th>Algorithm</th><th>State</th>"
        "<th>Signatures left</th><th>Runs out</th></tr></thead><tbody>\n";
    for (const Row& row : rows) AppendRow(row, now, html);
    html += "</tbody></table>";
  }
  absl::StrAppend(&html, "</main>\n<footer>As of ",
                  absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", now, absl::UTCTimeZone()),
                  ". A date assumes the recent rate of signing, and leaves the reserve out. ",
                  R"(<a href="metrics">Metrics</a></footer></body></html>)", "\n");
  return html;
}

}  // namespace leafkeep
