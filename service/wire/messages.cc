#include "service/wire/messages.h"

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "service/access/caller.h"
#include "service/telemetry/log.h"
#include "service/telemetry/metrics.h"
#include "service/wire/caller_text.h"
#include "storage/types/forecast.h"

namespace leafkeep {
namespace {

v1::KeyState StateOf(const VersionInfo& version) {
  switch (version.state) {
    case KeyState::kPending:
      return version.generating() ? v1::KEY_STATE_PENDING_GENERATION
                                  : v1::KEY_STATE_GENERATION_FAILED;
    case KeyState::kEnabled:
      return v1::KEY_STATE_ENABLED;
    case KeyState::kDisabled:
      return v1::KEY_STATE_DISABLED;
    case KeyState::kDestroyed:
      return v1::KEY_STATE_DESTROYED;
  }
  return v1::KEY_STATE_UNSPECIFIED;
}

v1::LedgerEntryKind ToMessage(EntryKind kind) {
  switch (kind) {
    case EntryKind::kSigned:
      return v1::LEDGER_ENTRY_KIND_SIGNED;
    case EntryKind::kSkipped:
    case EntryKind::kLost:
      return v1::LEDGER_ENTRY_KIND_SKIPPED;
    case EntryKind::kPruned:
      return v1::LEDGER_ENTRY_KIND_PRUNED;
    case EntryKind::kHanded:
      return v1::LEDGER_ENTRY_KIND_HANDED;
    case EntryKind::kElsewhere:
      return v1::LEDGER_ENTRY_KIND_ELSEWHERE;
    case EntryKind::kReceived:
      return v1::LEDGER_ENTRY_KIND_RECEIVED;
  }
  return v1::LEDGER_ENTRY_KIND_UNSPECIFIED;
}

// An edited row may hold a time that no Timestamp can, which a client would fail to print.
void Fill(const KeySettings& settings, v1::KeySettings& message) {
  if (settings.max_signatures) message.set_max_signatures(*settings.max_signatures);
  if (settings.reserve) message.set_reserve(*settings.reserve);
  if (settings.successor_at) message.set_successor_at(*settings.successor_at);
  if (settings.auto_promote) message.set_auto_promote(*settings.auto_promote);
  if (settings.exportable == true) message.set_exportable(true);
  if (settings.anchored == true) message.set_anchored(true);
}

void Fill(const LeafRange& range, v1::LeafRange& message) {
  message.set_first_leaf(range.first);
  message.set_leaves(range.count);
  message.set_received(range.received);
  message.set_site(ToHex(range.site));
  leafkeep::Fill(range.at, *message.mutable_time());
}

// Those of an edited row may not be UTF-8, which a reply must be.
void FillLabels(const Labels& stored, bool tag_valid, auto& message) {
  const auto fill = [&](const Labels& labels, auto& map) {
    for (const auto& [name, value] : labels) {
      map[tag_valid ? name : Printable(name)] = tag_valid ? value : Printable(value);
    }
  };
  if (stored.empty()) return;
  fill(OwnLabels(stored), *message.mutable_labels());
  fill(VouchedClaims(stored), *message.mutable_claims());
}

std::string PrintableName(std::string_view recorded) {
  return Printable(recorded, kMaxRecordedCallerSize);
}

// As the ledger shows a caller.
std::string Shown(const std::string& name) { return PrintableName(absl::CEscape(name)); }

}  // namespace

KeySettings FromMessage(const v1::KeySettings& message) {
  KeySettings settings;
  if (message.has_max_signatures()) settings.max_signatures = message.max_signatures();
  if (message.has_reserve()) settings.reserve = message.reserve();
  if (message.has_successor_at()) settings.successor_at = message.successor_at();
  if (message.has_auto_promote()) settings.auto_promote = message.auto_promote();
  if (message.has_exportable()) settings.exportable = message.exportable();
  if (message.has_anchored()) settings.anchored = message.anchored();
  return settings;
}

void Fill(const KeyInfo& key, v1::Key& message) {
  message.set_name(key.name);
  message.set_algorithm(key.versions.front().algorithm->info().name);
  message.set_primary_version(key.primary_version);
  Fill(key.settings, *message.mutable_settings());
  for (const VersionInfo& version : key.versions) Fill(version, *message.add_versions());
}

void Fill(const VersionInfo& version, v1::KeyVersion& message) {
  message.set_key(version.key);
  message.set_version(version.version);
  message.set_algorithm(version.algorithm->info().name);
  message.set_state(StateOf(version));
  message.set_primary(version.primary);
  message.set_next_leaf(version.next_leaf);
  message.set_skipped(version.skipped_here());
  message.set_elsewhere(version.elsewhere);
  message.set_anchored(version.anchored);
  message.set_unconfirmed(version.unconfirmed());
  for (const LeafRange& range : version.ranges) Fill(range, *message.add_ranges());
  if (version.bounded()) {
    message.set_capacity(version.leaf_limit);
    message.set_remaining(version.remaining());
  }
  if (const std::optional<double> bits = SecurityBitsOf(version)) message.set_security_bits(*bits);
  if (const std::optional<double> days = DaysLeft(version, absl::Now()))
    message.set_days_left(*days);
  message.set_generation_progress(version.progress);
  message.set_generation_queued(version.queued);
  message.set_failure(CallerText(version.failure));
  message.set_advance_step(version.advance_step);
  Fill(version.created, *message.mutable_create_time());
}

void Fill(const std::string& key, const LedgerPage& page, const LedgerEntry& entry,
          v1::LedgerEntry& message) {
  message.set_key(key);
  message.set_version(page.version);
  message.set_algorithm(page.algorithm->info().name);
  message.set_leaf(entry.leaf);
  message.set_span(entry.span);
  message.set_kind(ToMessage(entry.kind));
  message.set_digest(AsText(entry.digest));
  message.set_caller(PrintableName(entry.caller));  // An edited row may hold anything.
  Fill(entry.at, *message.mutable_time());
  message.set_tag_valid(entry.tag_valid);
  message.set_lost(entry.kind == EntryKind::kLost);
  FillLabels(entry.labels, entry.tag_valid, message);
  for (const std::string& approver : entry.approvers)
    message.add_approvers(PrintableName(approver));
}

void Fill(const ApprovalInfo& info, v1::Approval& message) {
  const ApprovalRequest& request = info.request;
  const Subject& subject = request.subject;
  message.set_id(ApprovalIdText(request.id));
  message.set_state(static_cast<v1::ApprovalState>(info.state));
  message.set_key(Printable(subject.ref.key));
  message.set_version(subject.ref.version);
  message.set_algorithm(Printable(subject.algorithm));
  message.set_method(Printable(subject.method));
  message.set_detail(Printable(subject.detail));
  message.set_caller(Shown(subject.requester));
  FillLabels(subject.labels, request.tag_valid, message);
  if (subject.kind() == Guarded::kSign) message.set_digest(AsText(subject.digest));
  message.set_context(AsText(subject.context));
  message.set_prehash(Printable(subject.prehash));
  if (subject.content.has_value()) message.set_content(AsText(*subject.content));
  for (const std::string& approver : request.approvers) message.add_approvers(Shown(approver));
  for (const std::string& checker : request.checkers) message.add_checked_by(Shown(checker));
  message.set_file_name(request.tag_valid ? subject.file_name : Printable(subject.file_name));
  message.set_reason(request.tag_valid ? request.reason : Printable(request.reason));
  message.set_required(info.required);
  message.set_denied_by(Shown(request.denier));
  Fill(request.opened, *message.mutable_create_time());
  Fill(request.expires, *message.mutable_expire_time());
}

void Fill(const AuditEvent& event, v1::Event& message) {
  message.set_number(event.number);
  Fill(event.at, *message.mutable_time());
  message.set_method(Printable(event.method));
  message.set_caller(PrintableName(event.caller));
  message.set_key(Printable(event.ref.key));
  message.set_version(event.ref.version);
  message.set_detail(event.method == kEventsLost
                         ? absl::StrCat("from number ", event.number - event.span + 1)
                         : Printable(event.detail, kMaxEventDetailSize));
  if (event.approval_id != 0) message.set_approval_id(ApprovalIdText(event.approval_id));
  for (const std::string& approver : event.approvers)
    message.add_approvers(PrintableName(approver));
  FillLabels(event.labels, event.tag_valid, message);
  message.set_tag_valid(event.tag_valid);
}

void Fill(absl::Time time, google::protobuf::Timestamp& message) {
  const timespec parts = absl::ToTimespec(std::clamp(time, kFirstTimestamp, kLastTimestamp));
  message.set_seconds(parts.tv_sec);
  message.set_nanos(static_cast<int32_t>(parts.tv_nsec));
}

void Fill(const VersionRef& ref, const Finding& finding, v1::Finding& message) {
  static_assert(int{Finding::kDisagreement} == v1::FINDING_KIND_DISAGREEMENT);
  message.set_kind(static_cast<v1::FindingKind>(finding.kind));
  message.set_key(ref.key);
  message.set_version(ref.version);
  message.set_first(finding.first);
  message.set_count(finding.count);
  message.set_text(finding.text);
  message.set_written_off(finding.written_off);
}

}  // namespace leafkeep
