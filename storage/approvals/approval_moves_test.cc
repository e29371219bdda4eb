#include "storage/approvals/approval_moves.h"

#include <gtest/gtest.h>

namespace leafkeep::moves {
namespace {

using enum ApprovalState;

const Subject kSubject = {.ref = {"k", 1}, .method = "Sign", .digest = {1}, .requester = "ci"};

ApprovalCase Approved() {
  const Quorum quorum{2, absl::Hours(24), [](std::string_view) { return true; }};
  ApprovalCase it = Open(7, kSubject, quorum, /*witness=*/1, absl::FromUnixSeconds(1'000'000));
  EXPECT_TRUE(Approve(it, "a").ok() && Approve(it, "b").ok());
  EXPECT_EQ(StateOf(it), kApproved);
  return it;
}

TEST(ApprovalMoves, EveryFieldOfTheSubjectIsBound) {
  const std::vector<void (*)(Subject&)> changes = {
      [](Subject& it) { it.ref.key = "other"; },  [](Subject& it) { it.ref.version = 2; },
      [](Subject& it) { it.fingerprint[0] = 1; }, [](Subject& it) { it.algorithm = "other"; },
      [](Subject& it) { it.method = "other"; },   [](Subject& it) { it.detail = "other"; },
      [](Subject& it) { it.digest = {2}; },       [](Subject& it) { it.requester = "other"; },
      [](Subject& it) { it.labels["a"] = ""; }};
  ApprovalCase it = Approved();
  for (const auto change : changes) {
    Subject other = kSubject;
    change(other);
    EXPECT_FALSE(Use(it, other.Binding()));
  }
  EXPECT_TRUE(Use(it, kSubject.Binding()));
  EXPECT_FALSE(Use(it, kSubject.Binding()));
}

TEST(ApprovalMoves, WhateverEndsARequestKeepsItFromUse) {
  const std::vector<std::pair<void (*)(ApprovalCase&), ApprovalState>> changes = {
      {[](ApprovalCase& it) { it.now += absl::Hours(24); }, kExpired},
      {[](ApprovalCase& it) { it.now -= absl::Hours(2); }, kExpired},
      {[](ApprovalCase& it) { it.now += it.quorum.life = absl::Minutes(1); }, kExpired},
      {[](ApprovalCase& it) { it.now += (it.quorum.life *= 4) / 2; }, kExpired},
      {[](ApprovalCase& it) { it.witness = 2; }, kVoid},
      {[](ApprovalCase& it) { it.request.closed = true; }, kVoid},
      {[](ApprovalCase& it) { it.request.tag_valid = false; }, kDamaged},
      {[](ApprovalCase& it) { it.quorum.count = 3; }, kWaiting},
      {[](ApprovalCase& it) { it.request.approvers = {"a", "a", "ci"}; }, kWaiting},
      {[](ApprovalCase& it) { EXPECT_TRUE(Deny(it, {"c"}).ok()); }, kDenied}};
  for (const auto& [change, state] : changes) {
    ApprovalCase it = Approved();
    change(it);
    EXPECT_EQ(StateOf(it), state);
    EXPECT_FALSE(Use(it, kSubject.Binding()));
    EXPECT_EQ(Approve(it, "d").ok(), state == kWaiting);
  }
}

}  // namespace
}  // namespace leafkeep::moves
