// WithAnchor: a witness whose anchored marks follow a TPM.

#include <algorithm>
#include <utility>

#include "base/lock_wait.h"
#include "storage/witness/anchor.h"

namespace leafkeep {
namespace {

class AnchoredWitness final : public Witness {
 public:
  AnchoredWitness(std::unique_ptr<Witness> inner, Anchor* anchor)
      : inner_(std::move(inner)), anchor_(anchor) {}

  absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) override {
    ASSIGN_OR_RETURN(std::vector<Mark> marks, inner_->ReadAll(fingerprints));
    bool refreshed = false;
    for (size_t i = 0; i < marks.size(); ++i)
      RETURN_IF_ERROR(BringInStep(fingerprints[i], marks[i], refreshed));
    return marks;
  }

  absl::StatusOr<MarkTable> EveryMark() override {
    ASSIGN_OR_RETURN(MarkTable marks, inner_->EveryMark());
    bool refreshed = false;
    for (auto& [fingerprint, mark] : marks)
      RETURN_IF_ERROR(BringInStep(fingerprint, mark, refreshed));
    return marks;
  }

  // The ceiling rises after the grant, so one that is above a mark always means that the disk went
  // back. It rises before the commit, so no row is tagged for a leaf above it.
  absl::StatusOr<bool> Grant(const GrantRequest& request) override {
    if (!Knows(request.fingerprint)) return inner_->Grant(request);
    ASSIGN_OR_RETURN(const AnchorTable before, anchor_->Read());
    if (!moves::AnchorAllows(before.Find(request.fingerprint), request.first)) return false;
    RETURN_IF_ERROR(anchor_->CheckWear(before));
    GrantRequest anchored = request;
    anchored.anchored = true;
    ASSIGN_OR_RETURN(const bool granted, inner_->Grant(anchored));
    if (!granted) return false;

    RETURN_IF_ERROR(anchor_->Update([&](AnchorTable& table) {
      if (!moves::AnchorAllows(table.Find(request.fingerprint), request.first)) {
        return Error(Reason::kWitnessUnavailable, "the anchor changed meanwhile. Retry.");
      }
      table.Set(request.fingerprint,
                AnchorEntry{request.first + request.count, KeyState::kEnabled});
      return absl::OkStatus();
    }));
    return true;
  }

  absl::Status Update(const Digest& fingerprint, Change change) override {
    return inner_->Update(fingerprint, [&](Mark& mark) { return Move(fingerprint, mark, change); });
  }

  std::optional<uint64_t> AnchorWrites() override {
    return anchor_ == nullptr ? std::nullopt : std::optional(anchor_->Known().writes);
  }

  // The rest has nothing to do with the anchor.
  absl::StatusOr<bool> InUse() override { return inner_->InUse(); }
  absl::Status Prepare() override { return inner_->Prepare(); }
  absl::StatusOr<std::optional<uint64_t>> ClusterId() override { return inner_->ClusterId(); }
  absl::Status ProveWritable() override { return inner_->ProveWritable(); }
  absl::StatusOr<WitnessIdentity> Identity() override { return inner_->Identity(); }
  absl::StatusOr<WitnessIdentity> UpdateIdentity(
      absl::FunctionRef<void(WitnessIdentity&)> change) override {
    return inner_->UpdateIdentity(change);
  }
  absl::StatusOr<VersionNumbers> Numbers(const std::string& key) override {
    return inner_->Numbers(key);
  }
  absl::StatusOr<bool> ClaimNumber(const VersionRef& ref, const Digest& fingerprint) override {
    return inner_->ClaimNumber(ref, fingerprint);
  }
  absl::StatusOr<bool> CloseApproval(int64_t id) override { return inner_->CloseApproval(id); }
  absl::StatusOr<std::set<int64_t>> ClosedAmong(std::span<const int64_t> ids) override {
    return inner_->ClosedAmong(ids);
  }
  absl::StatusOr<uint64_t> LastEvent() override { return inner_->LastEvent(); }
  absl::Status RaiseLastEvent(uint64_t number) override { return inner_->RaiseLastEvent(number); }
  absl::StatusOr<Bytes> WritingOf(const Digest& fingerprint) override {
    return inner_->WritingOf(fingerprint);
  }
  absl::StatusOr<Beats> ReadBeats() override { return inner_->ReadBeats(); }
  absl::Status Beat(uint64_t database) override { return inner_->Beat(database); }
  absl::Status ForgetBeat(uint64_t database) override { return inner_->ForgetBeat(database); }

 private:
  std::optional<AnchorEntry> KnownEntry(const Digest& fingerprint) const {
    return anchor_ == nullptr ? std::nullopt : anchor_->Known().Find(fingerprint);
  }
  bool Knows(const Digest& fingerprint) const { return KnownEntry(fingerprint).has_value(); }

  // Under the mark's lock. While the TPM fails, an anchored mark is adrift: it can still be
  // disabled, and the entry follows later. No other mark waits for the TPM: whether a secret that
  // arrives has an entry is known from the last read.
  absl::Status Move(const Digest& fingerprint, Mark& mark, Change change) {
    const absl::StatusOr<AnchorTable> table =
        anchor_ != nullptr && (mark.anchored || Knows(fingerprint)) ? anchor_->Read()
                                                                    : AnchorTable();
    if (IsHeld(table.status())) return table.status();
    if (!table.ok() && !mark.anchored && Knows(fingerprint)) return table.status();
    const std::optional<AnchorEntry> before = table.ok() ? table->Find(fingerprint) : std::nullopt;
    std::optional<AnchorEntry> entry = before;
    const absl::Status moved = moves::MoveAnchored(mark, entry, change);
    if (!table.ok() && ReasonOf(moved) == Reason::kWitnessBehind && mark.anchored)
      return table.status();
    RETURN_IF_ERROR(moved);
    if (entry == before) return absl::OkStatus();

    if (anchor_ == nullptr) return NoAnchor();
    return anchor_->Update([&](AnchorTable& current) {
      if (current.Find(fingerprint) != before) {
        return Error(Reason::kWitnessUnavailable, "the anchor changed meanwhile. Retry.");
      }
      current.Set(fingerprint, entry);
      return absl::OkStatus();
    });
  }

  // What the TPM last said will do, since no grant goes by that. It is asked again, once, only if
  // another process may have anchored the mark since.
  absl::Status BringInStep(const Digest& fingerprint, Mark& mark, bool& refreshed) {
    if (!mark.intact() || !(mark.anchored || Knows(fingerprint))) return absl::OkStatus();
    if (anchor_ != nullptr && !Knows(fingerprint) && !std::exchange(refreshed, true)) {
      if (absl::Status read = anchor_->Read().status(); IsHeld(read)) return read;
    }
    const std::optional<AnchorEntry> entry = KnownEntry(fingerprint);
    Mark followed = mark;
    moves::FollowAnchor(followed, entry);
    // A mark that is merely further on than its ceiling may have a batch under way.
    if (entry.has_value() && (followed != mark || followed.state != entry->state)) {
      const absl::Status updated = Update(fingerprint, [&](const Mark& current) {
        if (!current.adrift) followed = current;
        return absl::OkStatus();
      });
      if (!absl::IsUnavailable(updated)) RETURN_IF_ERROR(updated);
    }
    mark = followed;
    return absl::OkStatus();
  }

  const std::unique_ptr<Witness> inner_;
  Anchor* const anchor_;
};

}  // namespace

std::unique_ptr<Witness> WithAnchor(std::unique_ptr<Witness> witness, Anchor* anchor) {
  return std::make_unique<AnchoredWitness>(std::move(witness), anchor);
}

}  // namespace leafkeep
