#include "storage/types/catalog.h"

#include <gtest/gtest.h>

namespace leafkeep {
namespace {

KeyInfo KeyAt(const std::string& name, uint64_t next_leaf, KeyState state = KeyState::kEnabled) {
  return {.name = name, .versions = {{.id = 7, .state = state, .next_leaf = next_leaf}}};
}

VersionInfo OnlyVersion(const Catalog& catalog) { return catalog.Keys().at(0).versions.at(0); }

TEST(Catalog, ASlowSweepDoesNotUndoAChange) {
  Catalog catalog;
  const uint64_t ticket = catalog.Ticket();
  catalog.Replace(KeyAt("a", 0, KeyState::kDisabled));
  catalog.ReplaceAll({KeyAt("a", 0)}, ticket);
  EXPECT_EQ(OnlyVersion(catalog).state, KeyState::kDisabled);
  catalog.ReplaceAll({}, ticket);
  EXPECT_EQ(catalog.Keys().size(), 1);
}

TEST(Catalog, ASlowSweepDoesNotLowerACounter) {
  Catalog catalog;
  catalog.Replace(KeyAt("a", 3));
  const uint64_t ticket = catalog.Ticket();
  EXPECT_TRUE(catalog.NoteCounters("a", 7, 9, 0));
  catalog.ReplaceAll({KeyAt("a", 3, KeyState::kDisabled)}, ticket);
  EXPECT_EQ(OnlyVersion(catalog).next_leaf, 9);
  EXPECT_EQ(OnlyVersion(catalog).state, KeyState::kDisabled);
}

TEST(Catalog, ALaterSweepShowsThatTheStoresWentBack) {
  Catalog catalog;
  catalog.Replace(KeyAt("a", 9));
  catalog.Replace(KeyAt("b", 0));
  catalog.ReplaceAll({KeyAt("a", 3)}, catalog.Ticket());
  EXPECT_EQ(OnlyVersion(catalog).next_leaf, 3);
  EXPECT_EQ(catalog.Keys().size(), 1);
}

TEST(Catalog, SaysWhenABatchIsOfAVersionThatItDoesNotKnowAsGenerated) {
  Catalog catalog;
  catalog.Replace(KeyAt("a", 0, KeyState::kPending));
  EXPECT_FALSE(catalog.NoteCounters("a", 7, 1, 0));
  EXPECT_FALSE(catalog.NoteCounters("a", 8, 1, 0));
  EXPECT_FALSE(catalog.NoteCounters("b", 7, 1, 0));
}

}  // namespace
}  // namespace leafkeep
