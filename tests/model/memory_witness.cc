// The witness and the TPM. Each method does to plain values what the real one does to its files.

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "storage/rules/mark_moves.h"
#include "tests/model/memory_stores.h"

namespace leafkeep::model {
namespace {

class MemoryWitness final : public Witness {
 public:
  MemoryWitness(WitnessContents& contents, Fate& fate) : it_(contents), fate_(fate) {}

  absl::StatusOr<WitnessIdentity> Identity() override { return it_.identity; }
  absl::StatusOr<WitnessIdentity> UpdateIdentity(
      absl::FunctionRef<void(WitnessIdentity&)> change) override {
    RETURN_IF_ERROR(fate_.BeforeWrite());
    const WitnessId before = it_.identity.id;
    change(it_.identity);
    if (it_.identity.id == before) return it_.identity;
    ForOtherShadows(it_.identity.replaces, [](StampedMarks& shadows) {
      for (auto& [fingerprint, shadow] : shadows) shadow.stamp = 0;
    });
    return it_.identity;
  }

  absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) override {
    std::vector<Mark> marks;
    for (const Digest& fingerprint : fingerprints) {
      const Mark mark = marks.emplace_back(MarkOf(fingerprint));
      if (!mark.current || mark.next_leaf <= it_.marks[fingerprint].mark.next_leaf) continue;
      RETURN_IF_ERROR(Store(fingerprint, mark));
    }
    return marks;
  }
  absl::StatusOr<MarkTable> EveryMark() override {
    MarkTable table;
    for (const auto& [fingerprint, stored] : it_.marks) {
      if (!stored.mark.intact()) continue;
      ASSIGN_OR_RETURN(table[fingerprint], Read(fingerprint));
    }
    return table;
  }
  absl::StatusOr<Bytes> WritingOf(const Digest& fingerprint) override {
    return PackIds({static_cast<uint64_t>(it_.writings[fingerprint])});
  }

  absl::StatusOr<bool> Grant(const GrantRequest& request) override {
    Mark mark = MarkOf(request.fingerprint);
    if (it_.identity.id != request.witness || it_.identity.retired ||
        mark.anchored != request.anchored ||
        !moves::Grant(mark, request.binding, request.first, request.count)) {
      return false;
    }
    RETURN_IF_ERROR(Store(request.fingerprint, mark));
    return true;
  }

  absl::Status Update(const Digest& fingerprint, Change change) override {
    Mark mark = MarkOf(fingerprint);
    const bool was_current = mark.current;
    RETURN_IF_ERROR(change(mark));
    if (!mark.intact()) return absl::OkStatus();
    if (it_.machine != nullptr && mark.current && !was_current) {
      RETURN_IF_ERROR(fate_.BeforeWrite());
      WitnessIds lineage = it_.identity.replaces;
      lineage.insert(it_.identity.id);
      for (const WitnessId id : lineage) (*it_.machine)[id].insert(it_.shadows);
      ForOtherShadows(lineage, [&](StampedMarks& shadows) { shadows[fingerprint].stamp = 0; });
    }
    return Store(fingerprint, mark);
  }

  absl::StatusOr<VersionNumbers> Numbers(const std::string& key) override {
    VersionNumbers numbers = it_.numbers;
    std::erase_if(numbers,
                  [&](const auto& entry) { return !key.empty() && entry.first.key != key; });
    return numbers;
  }
  absl::StatusOr<bool> ClaimNumber(const VersionRef& ref, const Digest& fingerprint) override {
    RETURN_IF_ERROR(fate_.BeforeWrite());
    return it_.numbers.try_emplace(ref, fingerprint).first->second == fingerprint;
  }

  absl::StatusOr<bool> CloseApproval(int64_t id) override {
    RETURN_IF_ERROR(fate_.BeforeWrite());
    return it_.closed.insert(id).second;
  }
  absl::StatusOr<std::set<int64_t>> ClosedAmong(std::span<const int64_t> /*ids*/) override {
    return it_.closed;
  }

  absl::StatusOr<uint64_t> LastEvent() override { return it_.last_event; }
  absl::Status RaiseLastEvent(uint64_t number) override {
    RETURN_IF_ERROR(fate_.BeforeWrite());
    it_.last_event = std::max(it_.last_event, number);
    return absl::OkStatus();
  }

  // No process beats, so nothing keeps two databases from sharing this witness.
  absl::StatusOr<Beats> ReadBeats() override { return Beats(); }
  absl::Status Beat(uint64_t /*database*/) override { return absl::OkStatus(); }
  absl::Status ForgetBeat(uint64_t /*database*/) override { return absl::OkStatus(); }
  absl::StatusOr<bool> InUse() override { return !it_.marks.empty(); }
  absl::Status Prepare() override { return absl::OkStatus(); }
  absl::StatusOr<std::optional<uint64_t>> ClusterId() override { return std::nullopt; }
  absl::Status ProveWritable() override { return absl::OkStatus(); }

 private:
  Mark MarkOf(const Digest& fingerprint) {
    return moves::WithShadow(it_.marks[fingerprint], (*it_.shadows)[fingerprint]);
  }

  absl::Status Store(const Digest& fingerprint, const Mark& mark) {
    RETURN_IF_ERROR(fate_.BeforeWrite());
    StampedMark& shadow = (*it_.shadows)[fingerprint];
    shadow = it_.marks[fingerprint] = moves::ForBoth(mark, it_.marks[fingerprint], shadow,
                                                     it_.writings[fingerprint] = RandomId());
    return absl::OkStatus();
  }

  void ForOtherShadows(const WitnessIds& witnesses, absl::FunctionRef<void(StampedMarks&)> visit) {
    if (it_.machine == nullptr) return;
    for (const WitnessId id : witnesses) {
      for (const auto& shadows : (*it_.machine)[id]) {
        if (shadows != it_.shadows) visit(*shadows);
      }
    }
  }

  WitnessContents& it_;
  Fate& fate_;
};

class MemoryAnchor final : public Anchor {
 public:
  MemoryAnchor(AnchorTable& table, Fate& fate) : table_(table), fate_(fate) {}

  absl::Status ClaimForDaemon() override { return absl::OkStatus(); }
  absl::Status CheckWear(const AnchorTable& /*table*/) const override { return absl::OkStatus(); }
  AnchorTable Known() const override { return table_; }
  absl::StatusOr<AnchorTable> Read() override { return table_; }
  absl::Status Update(absl::FunctionRef<absl::Status(AnchorTable&)> change) override {
    RETURN_IF_ERROR(fate_.BeforeWrite());
    return change(table_);
  }

 private:
  AnchorTable& table_;
  Fate& fate_;
};

}  // namespace

WitnessContents WitnessContents::Copied() const {
  WitnessContents copy = *this;
  if (machine == nullptr) copy.shadows = std::make_shared<StampedMarks>();
  for (auto& [fingerprint, writing] : copy.writings) writing = RandomId();
  return copy;
}

std::unique_ptr<Witness> NewMemoryWitness(WitnessContents& contents, Fate& fate) {
  return std::make_unique<MemoryWitness>(contents, fate);
}

std::unique_ptr<Anchor> NewMemoryAnchor(AnchorTable& contents, Fate& fate) {
  return std::make_unique<MemoryAnchor>(contents, fate);
}

}  // namespace leafkeep::model
