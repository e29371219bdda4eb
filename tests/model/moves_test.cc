// Properties of single moves, from any row and any mark. tests/model has sequences of them.

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "storage/custody/upgrade.h"
#include "storage/rules/anchor_moves.h"
#include "storage/rules/import_range.h"
#include "storage/rules/mark_moves.h"

namespace leafkeep {
namespace {

using enum KeyState;

constexpr int kCases = 100'000;

struct Move {
  std::string_view name;
  std::function<absl::Status(VersionState&, uint64_t)> make;
};

template <auto kMove>
absl::Status Run(VersionState& version, uint64_t number) {
  const auto call = [&] {
    if constexpr (std::invocable<decltype(kMove), VersionState&>) {
      return kMove(version);
    } else {
      return kMove(version, number);
    }
  };
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    return absl::OkStatus();
  } else {
    return call();
  }
}

void Grant(VersionState& version, uint64_t count) {
  moves::Grant(version.mark, version.binding, version.row.next_leaf, count);
}
void NoteCommitted(VersionState& version) {
  moves::NoteCommitted(version.mark, version.row.next_leaf);
}
void WriteOff(VersionState& version) { moves::WriteOff(version.mark); }
void Fail(VersionState& version) { moves::Fail(version, "why"); }

const Move kMoves[] = {
    {"Grant", Run<Grant>},
    {"NoteCommitted", Run<NoteCommitted>},
    {"Confirm", Run<moves::Confirm>},
    {"Anchor", Run<moves::Anchor>},
    {"Reconcile", Run<moves::Reconcile>},
    {"Admit", Run<moves::Admit>},
    {"Bind", Run<moves::Bind>},
    {"Finish", Run<moves::Finish>},
    {"Fail", Run<Fail>},
    {"Disable", Run<moves::Disable>},
    {"Enable", Run<moves::Enable>},
    {"Destroy", Run<moves::Destroy>},
    {"Advance", Run<moves::Advance>},
    {"LowerLimit", Run<moves::LowerLimit>},
    {"Reseed", Run<moves::Reseed>},
    {"WriteOff", Run<WriteOff>},
    {"Adopt", Run<moves::Adopt>},
};

// Small numbers, so that they often meet.
VersionState AnyVersion(std::mt19937& random) {
  const auto below = [&](uint64_t bound) { return random() % bound; };
  VersionState version{.binding = {1}, .remembered = below(2) * below(8), .witness = 1};
  version.row = {.id = 7,
                 .state = static_cast<KeyState>(below(4)),
                 .next_leaf = below(8),
                 .leaf_limit = below(10),
                 .advance_step = 1 + below(2) * 3,
                 .stamped_beside = below(3)};
  if (!version.row.generated() && below(4) == 0) version.row.failure = "earlier";
  if (below(6) == 0) {
    version.mark.condition = below(2) == 0 ? Mark::kMissing : Mark::kDamaged;
    return version;
  }
  constexpr int64_t kAttempts[] = {7, 7, 8, Mark::kAnyAttempt, Mark::kNoAttempt};
  constexpr uint8_t kBindings[] = {1, 1, 1, 1, 0, 2};
  version.mark = {.condition = Mark::kIntact,
                  .binding = {kBindings[below(6)]},
                  .next_leaf = below(8),
                  .leaf_limit = below(10),
                  .state = static_cast<KeyState>(below(4)),
                  .last_grant = below(3),
                  .floor = below(2) * below(8),
                  .attempt = kAttempts[below(5)],
                  .finished = below(2) == 0,
                  .current = below(2) == 0};
  return version;
}

// Shows `check` the state before and after each move that succeeds.
void ForEachMove(const std::function<void(std::string_view move, const VersionState& before,
                                          const VersionState& after)>& check) {
  std::mt19937 random(1);
  for (int i = 0; i < kCases && !testing::Test::HasFailure(); ++i) {
    const Move& move = kMoves[i % std::size(kMoves)];
    const VersionState before = AnyVersion(random);
    VersionState after = before;
    if (!move.make(after, random() % 12).ok()) continue;
    check(move.name, before, after);
    if (testing::Test::HasFailure()) ADD_FAILURE() << "in case " << i << ", " << move.name;
  }
}

TEST(Moves, NeverLowerANextLeafRaiseALimitOrReviveAVersion) {
  ForEachMove([](std::string_view move, const VersionState& before, const VersionState& after) {
    const auto expect_no_laxer = [&](const auto& was, const auto& is) {
      EXPECT_GE(is.next_leaf, was.next_leaf);
      EXPECT_LE(is.leaf_limit, was.leaf_limit);
      EXPECT_TRUE(is.state >= was.state ||
                  (move == "Enable" && was.state == kDisabled && is.state == kEnabled));
    };
    expect_no_laxer(before.row, after.row);
    EXPECT_TRUE(!before.row.failed() || (after.row.failed() && !after.row.generated()));
    if (!before.mark.intact()) return;
    ASSERT_TRUE(after.mark.intact());
    expect_no_laxer(before.mark, after.mark);
    EXPECT_GE(after.mark.floor, before.mark.floor);
    EXPECT_TRUE(!before.mark.bound() || after.mark.binding == before.mark.binding);
  });
}

TEST(Moves, AccountForEveryLeafThatTheRowPasses) {
  ForEachMove([](std::string_view, const VersionState& before, const VersionState& after) {
    uint64_t next_leaf = before.row.next_leaf;
    for (const Gap& gap : after.gaps) {
      EXPECT_EQ(gap.first, next_leaf);
      EXPECT_GT(gap.count, 0);
      next_leaf += gap.count;
    }
    EXPECT_EQ(next_leaf, after.row.next_leaf);
  });
}

TEST(Moves, OtherThanAPersonsNeverMakeAnUnvouchedRowSign) {
  ForEachMove([](std::string_view move, const VersionState& before, const VersionState& after) {
    const bool was_behind = !before.mark.intact() || before.mark.next_leaf < before.row.next_leaf;
    if (move == "Confirm" || !before.row.generated() || !was_behind) return;
    Mark mark = after.mark;
    EXPECT_FALSE(moves::Grant(mark, after.binding, after.row.next_leaf, 1));
  });
}

TEST(Moves, OtherThanAPersonsConfirmNothingThatWasNot) {
  ForEachMove([](std::string_view move, const VersionState& before, const VersionState& after) {
    const bool new_secret = move == "Admit" && !before.mark.intact();
    if (move == "Reseed" || !(moves::IsConfirmed(before) || new_secret || move == "Confirm")) {
      EXPECT_FALSE(moves::IsConfirmed(after));
    }
  });
}

TEST(Moves, ThatStopAVersionReachAnyIntactMarkOfIt) {
  ForEachMove([](std::string_view move, const VersionState&, const VersionState& after) {
    const bool same_key = !after.mark.bound() || after.mark.binding == after.binding;
    if (!after.row.generated() || !after.mark.intact() || !same_key) return;
    if (move == "Disable" || move == "Destroy") {
      EXPECT_EQ(after.mark.state, after.row.state);
    } else if (move == "LowerLimit") {
      EXPECT_EQ(after.mark.leaf_limit, after.row.leaf_limit);
    }
  });
}

TEST(Moves, ReconcileOnceForAll) {
  ForEachMove([](std::string_view move, const VersionState&, const VersionState& after) {
    // But for a mark that it has only just made, which may be below what the daemon remembers.
    if (move != "Reconcile" || after.row.state == kDestroyed) return;
    EXPECT_TRUE(moves::InStep(after));
  });
}

TEST(Moves, AdoptARowAgainIfItsTagWasNotCommitted) {
  ForEachMove([](std::string_view move, const VersionState& before, const VersionState& after) {
    if (move != "Adopt" || (before.mark.bound() && before.mark.binding != before.binding)) return;
    VersionState again{before.row, after.mark, before.binding};
    EXPECT_TRUE(moves::Adopt(again).ok());
  });
}

TEST(Moves, ReseedMakesNoMarkForAPendingRow) {
  VersionState version{.row = {.id = 7, .leaf_limit = 32}, .binding = {1}};
  ASSERT_TRUE(moves::Reseed(version).ok());
  EXPECT_FALSE(version.mark.intact());
  moves::Finish(version);
  EXPECT_TRUE(version.row.failed());
}

TEST(Moves, ReseedTellsAnOlderMarkThatItsGenerationWasAbandoned) {
  VersionState version{.row = {.id = 7, .failure = "abandoned"},
                       .mark = {.condition = Mark::kIntact, .attempt = 7}};
  ASSERT_TRUE(moves::Reseed(version).ok());
  EXPECT_EQ(version.mark.attempt, Mark::kNoAttempt);
}

TEST(Moves, ReseedLetsNoOlderCopyOfAPendingRowUseAMarkThatWentBack) {
  const VersionState backup{.row = {.id = 7, .leaf_limit = 32},
                            .mark = {.condition = Mark::kIntact, .attempt = 7},
                            .binding = {1}};
  VersionState caught_up = backup;
  caught_up.row.next_leaf = 5;
  ASSERT_TRUE(moves::Reseed(caught_up).ok());
  VersionState restored{backup.row, caught_up.mark, backup.binding};
  moves::Finish(restored);
  EXPECT_TRUE(restored.row.failed());
}

TEST(Moves, CallAGapARollbackUnlessTheLastGrantExplainsIt) {
  const auto cause = [](uint64_t row_at, uint64_t last_grant, uint64_t remembered) {
    VersionState version{.row = {.state = kEnabled, .next_leaf = row_at, .leaf_limit = 32768},
                         .mark = {Mark::kIntact, {1}, 100, 32768, kEnabled, last_grant},
                         .binding = {1},
                         .remembered = remembered};
    moves::Reconcile(version);
    return version.gaps.at(0).cause;
  };
  EXPECT_EQ(cause(90, 10, 90), Gap::kWasted);
  EXPECT_EQ(cause(89, 10, 0), Gap::kLost);
  EXPECT_EQ(cause(99, 0, 0), Gap::kLost);
  EXPECT_EQ(cause(90, 10, 100), Gap::kLost);
}

// The old signer's trees have `true_bits` of leaves under each top leaf, whatever is declared.
TEST(SafeRange, SharesNoTopLeafWithAnotherSignerWhateverItsLowerHeights) {
  std::mt19937 random(1);
  int accepted = 0;
  for (int i = 0; i < kCases; ++i) {
    const int layers = 2 + static_cast<int>(random() % 2);
    const auto any_bits = [&] { return 5 * (layers - 1 + random() % 3); };
    const uint64_t bits = any_bits();
    const bool known = random() % 2 == 0;
    const uint64_t true_bits = known ? bits : any_bits();
    const uint64_t capacity = uint64_t{1024} << bits;
    const ImportClaim claim{.next_leaf = random() % (capacity >> random() % 15),
                            .leaf_limit = known ? 1 + random() % capacity : kMaxCapacity,
                            .capacity = capacity,
                            .layers = layers,
                            .leaves_per_top_leaf = uint64_t{1} << bits,
                            .levels_known = known};
    const absl::StatusOr<ImportRange> range = moves::SafeRange(claim);
    if (!range.ok() || range->first_leaf >= range->leaf_limit) continue;
    ++accepted;
    ASSERT_TRUE(claim.next_leaf == 0 ||
                range->first_leaf >> bits > (claim.next_leaf - 1) >> true_bits);
    ASSERT_LT((range->leaf_limit - 1) >> bits, claim.leaf_limit >> true_bits);
  }
  EXPECT_GT(accepted, kCases / 2);
}

TEST(Moves, AnEntryMadeForAPendingVersionTakesAnOlderMarkToItsFirstLeaf) {
  std::optional<AnchorEntry> entry;
  const auto on_tpm = [&](VersionState& version, const auto& move) {
    Mark stored = version.mark;
    const absl::Status moved = moves::MoveAnchored(stored, entry, [&](Mark& mark) {
      version.mark = mark;
      absl::Status status = move(version);
      mark = version.mark;
      return status;
    });
    version.mark = stored;
    return moved.ok();
  };
  const auto imported_at = [](uint64_t leaf) {
    VersionState version{.binding = {1}};
    version.row.id = static_cast<int64_t>(leaf);
    version.row.leaf_limit = 1024;
    LK_CHECK(moves::Admit(version, leaf).ok());
    return version;
  };
  const auto generate = [](VersionState& version) {
    moves::Bind(version);
    moves::Finish(version);
    return absl::OkStatus();
  };

  // Two backups of a first import, which went on to sign up to leaf 300.
  VersionState pending = imported_at(64);
  VersionState generated = pending;
  ASSERT_TRUE(generate(generated).ok());
  ASSERT_EQ(generated.mark.next_leaf, 64);

  VersionState second = imported_at(300);
  ASSERT_TRUE(on_tpm(second, moves::Anchor));
  moves::FollowAnchor(second.mark, entry);
  EXPECT_EQ(second.mark.next_leaf, 0);  // It may yet fail.

  moves::FollowAnchor(generated.mark, entry);
  EXPECT_EQ(generated.mark.next_leaf, 300);
  ASSERT_TRUE(on_tpm(pending, generate));
  EXPECT_EQ(pending.mark.next_leaf, 300);
}

TEST(Moves, AnchoringAPendingVersionFailsIfItsMarkHasLostItsTpm) {
  VersionState version{.binding = {1}};
  version.row.leaf_limit = 1024;
  ASSERT_TRUE(moves::Admit(version, 0).ok());
  ASSERT_TRUE(moves::Anchor(version).ok());
  moves::FollowAnchor(version.mark, std::nullopt);
  EXPECT_EQ(ReasonOf(moves::Anchor(version)), Reason::kWitnessBehind);
}

}  // namespace
}  // namespace leafkeep
