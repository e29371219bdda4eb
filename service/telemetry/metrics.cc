#include "service/telemetry/metrics.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "absl/time/clock.h"
#include "base/file.h"
#include "base/version.h"
#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"
#include "storage/types/forecast.h"

namespace leafkeep {
namespace {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;
using prometheus::MetricFamily;
using Value = std::optional<double>;

constexpr size_t kCodeCount = static_cast<size_t>(absl::StatusCode::kUnauthenticated) + 1;
constexpr double kGenerationFailed = 4;  // Follows the numbers of KeyState.

Histogram::BucketBoundaries SecondsBuckets() {
  return {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10};
}

struct VersionGauge {
  const char* name;
  const char* help;
  Value (*read)(const VersionInfo&, const KeyInfo&);  // Nothing: this version has no such series.
};

Value If(bool present, auto number) { return present ? Value(number) : std::nullopt; }

Value LeavesInRanges(const VersionInfo& version, bool received) {
  uint64_t leaves = 0;
  for (const LeafRange& range : version.ranges)
    leaves += range.received == received ? range.count : 0;
  return If(leaves > 0, leaves);
}

constexpr auto kVersionGauges = std::to_array<VersionGauge>({
    {"leafkeep_signatures_remaining", "Signatures that the version can still make.",
     [](auto& v, auto&) { return If(v.bounded(), v.remaining()); }},
    {"leafkeep_signatures_capacity", "Signatures that the version can make in all.",
     [](auto& v, auto&) { return If(v.bounded(), v.leaf_limit); }},
    {"leafkeep_key_days_left", "Days until only the reserve is left, at the ledger's rate.",
     [](auto& v, auto&) { return DaysLeft(v, absl::Now()); }},
    {"leafkeep_leaves_used", "Leaves spent, with those skipped or elsewhere.",
     [](auto& v, auto&) { return Value(v.next_leaf); }},
    {"leafkeep_leaves_skipped", "Leaves lost, advanced over or used before import.",
     [](auto& v, auto&) { return Value(v.skipped_here()); }},
    {"leafkeep_leaves_elsewhere", "Spent leaves that are other sites'.",
     [](auto& v, auto&) { return If(v.elsewhere > 0, v.elsewhere); }},
    {"leafkeep_leaves_handed", "Leaves in the ranges that this site has handed over.",
     [](auto& v, auto&) { return LeavesInRanges(v, false); }},
    {"leafkeep_leaves_received", "Leaves in the ranges that this site has received.",
     [](auto& v, auto&) { return LeavesInRanges(v, true); }},
    {"leafkeep_key_anchored", "1 for a version that signs only beside its TPM.",
     [](auto& v, auto&) { return If(v.anchored, 1); }},
    {"leafkeep_key_state", "0 pending, 1 enabled, 2 disabled, 3 destroyed, 4 generation failed.",
     [](auto& v, auto&) {
       return Value(v.generation_failed() ? kGenerationFailed : static_cast<double>(v.state));
     }},
    {"leafkeep_key_primary", "1 for the version that signs when a request names none.",
     [](auto& v, auto&) { return Value(v.primary); }},
    {"leafkeep_key_successor", "1 for a version after the primary that is enabled or being made.",
     [](auto& v, auto& key) {
       return Value(v.version > key.primary_version &&
                    (v.state == KeyState::kEnabled || v.generating()));
     }},
    {"leafkeep_key_reserve", "Last leaves that need the right sign-reserve.",
     [](auto&, auto& key) { return Value(key.settings.reserve.value_or(0)); }},
    {"leafkeep_key_witness_behind", "1 if the witness's mark is behind, missing or damaged.",
     [](auto& v, auto&) { return Value(ReasonOf(v.failure) == Reason::kWitnessBehind); }},
    {"leafkeep_key_unconfirmed", "1 for a version that signs only once a person has confirmed it.",
     [](auto& v, auto&) { return Value(v.unconfirmed()); }},
    {"leafkeep_key_generation_progress", "The share of key generation that is done, 0 to 1.",
     [](auto& v, auto&) { return Value(v.state == KeyState::kPending ? v.progress : 1); }},
    {"leafkeep_key_generation_queued", "1 for a pending version that no replica is generating.",
     [](auto& v, auto&) { return Value(v.queued); }},
    {"leafkeep_key_security_bits", "Quantum security left in a few-time key that has signed.",
     [](auto& v, auto&) { return SecurityBitsOf(v); }},
});

void AddSample(MetricFamily& family, std::vector<prometheus::ClientMetric::Label> labels,
               double value) {
  prometheus::ClientMetric& sample = family.metric.emplace_back();
  sample.label = std::move(labels);
  sample.gauge.value = value;
  sample.counter.value = value;
}

MetricFamily Collect(const VersionGauge& gauge, const std::vector<KeyInfo>& keys) {
  MetricFamily family{gauge.name, gauge.help, prometheus::MetricType::Gauge};
  for (const KeyInfo& key : keys) {
    for (const VersionInfo& version : key.versions) {
      const Value value = gauge.read(version, key);
      if (!value) continue;
      AddSample(family,
                {{"key", key.name},
                 {"version", absl::StrCat(version.version)},
                 {"algorithm", version.algorithm->info().name}},
                *value);
    }
  }
  return family;
}

MetricFamily Single(const char* name, const char* help, auto value,
                    prometheus::MetricType type = prometheus::MetricType::Gauge) {
  MetricFamily family{name, help, type};
  AddSample(family, {}, static_cast<double>(value));
  return family;
}

MetricFamily CollectCurrent(const std::vector<KeyInfo>& keys, const StoreHealth& health) {
  // The catalog is from the last sweep that both stores answered.
  bool rows = health.database.ok();
  bool marks = health.witness.ok();
  for (const KeyInfo& key : keys) {
    for (const VersionInfo& version : key.versions) {
      if (version.state != KeyState::kEnabled && !version.generating()) continue;
      rows &= version.row_current;
      marks &= version.mark_current;
    }
  }
  MetricFamily current{
      "leafkeep_store_current",
      "1 if the store vouches for every enabled version, so the other may restart.",
      prometheus::MetricType::Gauge};
  AddSample(current, {{"store", "database"}}, rows ? 1 : 0);
  AddSample(current, {{"store", "witness"}}, marks ? 1 : 0);
  return current;
}

std::vector<MetricFamily> Collect(const StoreHealth& health, const Log& log) {
  MetricFamily up{"leafkeep_store_up", "1 if the store answers and takes a durable write.",
                  prometheus::MetricType::Gauge};
  AddSample(up, {{"store", "database"}}, health.database.ok() ? 1 : 0);
  AddSample(up, {{"store", "witness"}}, health.witness.ok() ? 1 : 0);
  MetricFamily anchor{"leafkeep_anchor_up", "1 if the TPM answers. Absent without --anchor.",
                      prometheus::MetricType::Gauge};
  if (health.anchor_up.has_value()) AddSample(anchor, {}, *health.anchor_up ? 1 : 0);
  MetricFamily waiting{"leafkeep_key_approvals_waiting",
                       "Approval requests for this key that lack approvals. Absent without one.",
                       prometheus::MetricType::Gauge};
  for (const auto& [key, count] : health.waiting_approvals.by_key) {
    AddSample(waiting, {{"key", key}}, static_cast<double>(count));
  }
  return {
      std::move(up),
      std::move(anchor),
      Single("leafkeep_kek_up", "1 if every key-encryption key wraps and unwraps.",
             health.kek.ok()),
      Single("leafkeep_last_sweep_age_seconds",
             "Time since a sweep last brought every row up to its mark.",
             absl::ToDoubleSeconds(health.last_sweep.Elapsed())),
      Single("leafkeep_versions_lost",
             "Key versions that the witness knows and the database lacks.", health.lost_versions),
      Single("leafkeep_approvals_waiting", "Approval requests that lack approvals.",
             health.waiting_approvals.in_all),
      std::move(waiting),
      Single("leafkeep_anchor_writes_total", "Writes to the TPM's table since it was made.",
             health.anchor_writes, prometheus::MetricType::Counter),
      Single("leafkeep_ledger_bytes", "The ledger on disk, with its indices and labels.",
             health.ledger_bytes),
      Single("leafkeep_open_files", "Open files, each connection included.",
             ListFolder("/proc/self/fd").value_or(std::vector<std::string>()).size()),
      Single("leafkeep_log_lines_dropped_total", "Log lines that standard error did not take.",
             log.dropped(), prometheus::MetricType::Counter),
  };
}

std::vector<MetricFamily> Collect(const TlsLives& certificates) {
  MetricFamily starts{"leafkeep_certificate_start_timestamp_seconds",
                      "When a certificate in force became valid.", prometheus::MetricType::Gauge};
  MetricFamily ends{"leafkeep_certificate_expiry_timestamp_seconds",
                    "When a certificate in force expires.", prometheus::MetricType::Gauge};
  std::set<std::vector<prometheus::ClientMetric::Label>> seen;  // A file may have one twice.
  for (const auto& [file, lives] :
       {std::pair("tls-cert", &certificates.chain), {"client-ca", &certificates.client_cas}}) {
    for (const CertificateLife& life : *lives) {
      const auto [labels, is_new] =
          seen.insert({{"file", file}, {"name", life.name}, {"serial", life.serial}});
      if (!is_new) continue;
      AddSample(starts, *labels, static_cast<double>(absl::ToUnixSeconds(life.start)));
      AddSample(ends, *labels, static_cast<double>(absl::ToUnixSeconds(life.end)));
    }
  }
  return {std::move(starts), std::move(ends)};
}

}  // namespace

std::string_view NameOf(Reloaded files) {
  return std::array{"tls", "policy", "issuer"}[static_cast<size_t>(files)];
}

std::optional<double> SecurityBitsOf(const VersionInfo& version) {
  // A site that received its share cannot see how much the others have signed.
  const bool received = std::ranges::any_of(version.ranges, &LeafRange::received);
  const uint64_t signatures = received ? version.algorithm->info().capacity : version.next_leaf;
  if (signatures == 0) return std::nullopt;
  const auto bits = version.algorithm->SecurityAfter(signatures);
  return bits ? Value(bits->quantum) : std::nullopt;
}

struct Metrics::Series {
  template <typename Kind>
  prometheus::Family<Kind>& Declare(prometheus::detail::Builder<Kind> builder, const char* name,
                                    const char* help) {
    return builder.Name(name).Help(help).Register(registry);
  }

  // Few codes ever occur, so each series is made on first use. Threads that race get the same one.
  Histogram& CallDuration(size_t method, absl::StatusCode code) {
    std::atomic<Histogram*>& known = call_durations[method][static_cast<size_t>(code)];
    if (known == nullptr) {
      known = &calls->Add({{"method", std::string(kMethods[method].name)},
                           {"code", absl::StatusCodeToString(code)}},
                          SecondsBuckets());
    }
    return *known;
  }

  prometheus::Registry registry;
  prometheus::Family<Histogram>* calls;
  std::array<std::array<std::atomic<Histogram*>, kCodeCount>, kMethods.size()> call_durations;
  std::array<Counter*, 2> signatures;  // New, replayed.
  std::array<Counter*, kReasonCount> refusals;
  std::map<Event, Counter*> events;
  Counter* wasted;
  Counter* tree_reloads;
  Gauge* connections_limit;
  Histogram* batch_size;
  Histogram* commit_duration;
  Histogram* witness_duration;
  std::map<Reloaded, std::pair<Gauge*, Counter*>> reloads;
};

Metrics::Metrics(std::string_view kernels, const Log& log)
    : log_(log), series_(std::make_unique<Series>()) {
  Series& s = *series_;
  const auto counters = [&s](const char* name, const char* help) -> auto& {
    return s.Declare(prometheus::BuildCounter(), name, help);
  };
  const auto gauges = [&s](const char* name, const char* help) -> auto& {
    return s.Declare(prometheus::BuildGauge(), name, help);
  };
  const auto histograms = [&s](const char* name, const char* help) -> auto& {
    return s.Declare(prometheus::BuildHistogram(), name, help);
  };

  gauges("leafkeep_build_info", "The release and the kernels in use.")
      .Add({{"version", std::string(kVersion)}, {"kernels", std::string(kernels)}})
      .Set(1);

  auto& signatures = counters("leafkeep_signatures_total", "Signatures released.");
  s.signatures = {&signatures.Add({{"replayed", "false"}}),
                  &signatures.Add({{"replayed", "true"}})};
  auto& refusals = counters("leafkeep_refusals_total", "Calls and batch items that were refused.");
  for (int i = 0; i < kReasonCount; ++i) {
    s.refusals[i] = &refusals.Add({{"reason", std::string(NameOf(static_cast<Reason>(i)))}});
  }
  s.calls = &histograms("leafkeep_rpc_duration_seconds", "Time from a request to its reply.");
  for (size_t i = 0; i < kMethods.size(); ++i) s.CallDuration(i, absl::StatusCode::kOk);

  s.batch_size = &histograms("leafkeep_batch_size", "Leaves spent in one transaction.")
                      .Add({}, Histogram::BucketBoundaries{1, 2, 4, 8, 16, 32, 64, 128, 256});
  s.commit_duration =
      &histograms("leafkeep_commit_duration_seconds", "Time for the database to commit a batch.")
           .Add({}, SecondsBuckets());
  s.witness_duration =
      &histograms("leafkeep_witness_duration_seconds", "Time for the witness to grant a batch.")
           .Add({}, SecondsBuckets());

  s.wasted = &counters("leafkeep_leaves_wasted_total",
                       "Leaves that were granted to a batch which never committed.")
                  .Add({});
  s.tree_reloads = &counters("leafkeep_tree_reloads_total",
                             "Trees read again because the cache had no room for them.")
                        .Add({});
  s.connections_limit =
      &gauges("leafkeep_connections_limit", "The most gRPC connections at once.").Add({});

  const auto count = [&](Event event, const char* name, const char* help) {
    s.events[event] = &counters(name, help).Add({});
  };
  count(Event::kRollbackSeen, "leafkeep_rollbacks_seen_total",
        "Times that the database was found to have gone back.");
  count(Event::kSelfCheckFailed, "leafkeep_self_check_failures_total",
        "Faulty computations, of which nothing was released.");
  count(Event::kStateCorrupt, "leafkeep_state_corruptions_total",
        "Bad tags, and secrets that did not unwrap.");
  count(Event::kTreeRebuilt, "leafkeep_tree_rebuilds_total",
        "Stored trees that were lost or damaged.");

  auto& failed = gauges("leafkeep_reload_failed", "1 while broken files leave old ones in force.");
  auto& failures = counters("leafkeep_reload_failures_total", "Changed files that were broken.");
  for (const Reloaded files : {Reloaded::kTls, Reloaded::kPolicy, Reloaded::kIssuer}) {
    const prometheus::Labels labels = {{"file", std::string(NameOf(files))}};
    s.reloads[files] = {&failed.Add(labels), &failures.Add(labels)};
  }
}

Metrics::~Metrics() = default;

void Metrics::CountCall(MethodId method, absl::StatusCode code, absl::Duration duration) {
  series_->CallDuration(method.index(), code).Observe(absl::ToDoubleSeconds(duration));
}

void Metrics::CountSignature(bool replayed) { series_->signatures[replayed ? 1 : 0]->Increment(); }

void Metrics::CountRefusal(Reason reason) {
  series_->refusals[static_cast<size_t>(reason)]->Increment();
}

void Metrics::CountEvent(Event event) {
  const auto found = series_->events.find(event);
  if (found != series_->events.end()) found->second->Increment();
}

void Metrics::CountBatch(size_t leaves, absl::Duration witness, absl::Duration commit) {
  series_->batch_size->Observe(static_cast<double>(leaves));
  series_->witness_duration->Observe(absl::ToDoubleSeconds(witness));
  series_->commit_duration->Observe(absl::ToDoubleSeconds(commit));
}

void Metrics::CountWasted(uint64_t leaves) {
  series_->wasted->Increment(static_cast<double>(leaves));
}

void Metrics::CountTreeReload() { series_->tree_reloads->Increment(); }

void Metrics::SetConnectionsLimit(size_t limit) {
  series_->connections_limit->Set(static_cast<double>(limit));
}

void Metrics::CountReload(Reloaded files, bool succeeded) {
  const auto [failed, failures] = series_->reloads.at(files);
  if (!succeeded) failures->Increment();
  failed->Set(succeeded ? 0 : 1);
}

std::string Metrics::Render(const std::vector<KeyInfo>& keys, const StoreHealth& health,
                            const TlsLives& certificates) const {
  const prometheus::TextSerializer serializer;
  std::ostringstream text;
  // One family at a time: a sample takes several times the memory of its line.
  std::vector<MetricFamily> one(1);
  for (const VersionGauge& gauge : kVersionGauges) {
    one[0] = Collect(gauge, keys);
    serializer.Serialize(text, one);
  }
  serializer.Serialize(text, {CollectCurrent(keys, health)});
  serializer.Serialize(text, Collect(health, log_));
  serializer.Serialize(text, Collect(certificates));
  serializer.Serialize(text, series_->registry.Collect());
  return std::move(text).str();
}

}  // namespace leafkeep
