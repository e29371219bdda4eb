// KeyService: the lifecycle, listings and the ledger.

#include <algorithm>

#include "absl/strings/match.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

using KeysTest = SharedDaemonTest;

TEST_F(KeysTest, ABadCreationMakesNothing) {
  const absl::Status error = client_.CreateKey(ForKey("algorithm: 'XMSS-SHA2_10_265'")).status();
  EXPECT_EQ(Result(error), "UNKNOWN_ALGORITHM");
  EXPECT_TRUE(Contains(error.message(), kXmss));
  const std::string tiny = absl::StrCat("algorithm: '", kTiny, "' ");
  EXPECT_EQ(Result(client_.CreateKey(ForKey(tiny + "settings { successor_at: 101 }"))),
            "BAD_REQUEST");
  EXPECT_GT(Must(client_.CreateKey(ForKey(tiny + "validate_only: true"))).estimated_seconds(), 0);
  EXPECT_EQ(Result(client_.GetKey(ForKey())), "KEY_NOT_FOUND");
  Create(kTiny);
  EXPECT_EQ(Result(client_.CreateKey(ForKey(tiny))), "KEY_EXISTS");
}

TEST_F(KeysTest, AnImportedKeyGoesOnFromItsNextLeafAndIsNeverEchoed) {
  v1::ImportKeyRequest request = ForKey(absl::StrCat("algorithm: '", kXmss, "' leaf_limit: 10"));
  request.set_secret(std::string(96, 'S'));
  EXPECT_TRUE(Contains(client_.ImportKey(request).status().message(), "next_leaf is required"));
  request.set_next_leaf(7);
  for (const size_t size : {0, 95, 1 << 20}) {
    v1::ImportKeyRequest wrong = request;
    wrong.mutable_secret()->resize(size, 'S');
    EXPECT_EQ(Result(client_.ImportKey(wrong)), "BAD_REQUEST");
  }
  Must(client_.ImportKey(request));
  EXPECT_EQ(Must(client_.WaitForKey(key_)).skipped(), 7);
  const v1::SignResponse reply = Must(client_.Sign(key_, "m"));
  EXPECT_EQ(reply.leaf(), 7);
  EXPECT_EQ(reply.remaining(), 2);

  request.set_key(key_ + "-again");
  EXPECT_EQ(Result(client_.ImportKey(request)), "SECRET_ALREADY_HELD");
  EXPECT_FALSE(absl::StrContains(daemon().Log(), "SSSSSSSS"));
}

TEST_F(KeysTest, ANewVersionSignsByDefaultOnlyOncePromoted) {
  Create(kTiny);
  v1::VerifyRequest old = ForKey("message: 'm'");
  old.set_signature(Must(client_.Sign(key_, "m")).signature());
  EXPECT_EQ(Must(client_.CreateKeyVersion(ForKey())).key_version().version(), 2);
  Must(client_.WaitForKey(key_));
  EXPECT_EQ(Must(client_.Sign(key_, "m")).version(), 1);
  const Strings labels = {"key=\"" + key_ + "\""};
  EXPECT_EQ(daemon().Metric("leafkeep_key_successor", labels), 1);

  EXPECT_TRUE(Must(client_.PromoteKeyVersion(ForKey())).key_version().primary());
  EXPECT_EQ(daemon().Metric("leafkeep_key_successor", labels), 0);
  EXPECT_EQ(Must(client_.Sign(key_, "m")).version(), 2);
  EXPECT_EQ(Must(client_.GetPublicKey(ForKey())).version(), 2);
  EXPECT_EQ(Must(client_.Sign(ForKey("version: 1"))).version(), 1);
  EXPECT_EQ(Must(client_.Verify(old)).version(), 1);
  old.set_version(2);
  EXPECT_FALSE(Must(client_.Verify(old)).valid());
}

TEST_F(KeysTest, OnlyADisabledVersionCanBeDestroyed) {
  Create(kTiny);
  EXPECT_FALSE(client_.DestroyKeyVersion(ForKey()).ok());
  EXPECT_EQ(Must(client_.DisableKeyVersion(ForKey())).key_version().state(),
            v1::KEY_STATE_DISABLED);
  EXPECT_EQ(Result(client_.Sign(key_, "m")), "KEY_DISABLED");
  Must(client_.EnableKeyVersion(ForKey()));
  EXPECT_EQ(Must(client_.Sign(key_, "m")).leaf(), 0);
  Must(client_.DisableKeyVersion(ForKey()));
  EXPECT_EQ(Must(client_.DestroyKeyVersion(ForKey())).key_version().state(),
            v1::KEY_STATE_DESTROYED);
  EXPECT_EQ(Result(client_.Sign(key_, "m")), "KEY_DESTROYED");
  EXPECT_EQ(Result(client_.EnableKeyVersion(ForKey())), "KEY_DESTROYED");
  EXPECT_TRUE(Contains(daemon().Log(),
                       R"("event":"admin","method":"DestroyKeyVersion","caller":"plaintext",)"
                       R"("key":")" +
                           key_ + R"(","version":1)"));
}

TEST_F(KeysTest, AnUpdateChangesOnlyWhatItNames) {
  Create(kTiny, "max_signatures: 20 reserve: 2");
  const v1::Key key = Must(client_.UpdateKey(ForKey("settings { max_signatures: 10 }"))).key();
  EXPECT_EQ(key.settings().reserve(), 2);
  EXPECT_EQ(key.versions(0).capacity(), 10);
  EXPECT_EQ(Result(client_.UpdateKey(ForKey("settings { max_signatures: 11 }"))), "BAD_REQUEST");
}

TEST_F(KeysTest, TheLedgerPagesThroughOneVersionDespiteAPromotion) {
  Create(kTiny);
  Must(client_.Sign(key_, "a"));
  EXPECT_EQ(Must(client_.AdvanceKeyVersion(ForKey("next_leaf: 5"))).key_version().skipped(), 4);
  EXPECT_EQ(Result(client_.AdvanceKeyVersion(ForKey("next_leaf: 4"))), "BAD_REQUEST");
  Must(client_.Sign(key_, "b"));
  const v1::CheckLedgerResponse check = Must(client_.CheckLedger(ForKey()));
  EXPECT_EQ(check.signed_leaves(), 2);
  EXPECT_EQ(check.skipped_leaves(), 4);
  EXPECT_EQ(check.problems_size(), 0);

  v1::ListLedgerEntriesRequest request = ForKey("page_size: 2");
  const v1::ListLedgerEntriesResponse first = Must(client_.ListLedgerEntries(request));
  ASSERT_EQ(first.entries_size(), 2);
  EXPECT_EQ(first.entries(1).kind(), v1::LEDGER_ENTRY_KIND_SKIPPED);
  EXPECT_EQ(first.entries(1).span(), 4);
  Must(client_.CreateKeyVersion(ForKey()));
  Must(client_.WaitForKey(key_));
  Must(client_.PromoteKeyVersion(ForKey()));

  request.set_page_token(first.next_page_token());
  const v1::ListLedgerEntriesResponse last = Must(client_.ListLedgerEntries(request));
  ASSERT_EQ(last.entries_size(), 1);
  const v1::LedgerEntry& entry = last.entries(0);
  EXPECT_TRUE(entry.version() == 1 && entry.leaf() == 5 && entry.tag_valid());
  EXPECT_EQ(entry.digest(), Sha256Of("b"));
  EXPECT_EQ(entry.caller(), "plaintext");
  EXPECT_EQ(last.next_page_token(), "");
}

TEST_F(KeysTest, KeysAreListedByNameAPageAtATime) {
  for (const char* suffix : {"-b", "-a", "-c"}) Must(client_.CreateAndWait(key_ + suffix, kTiny));
  Strings names;
  v1::ListKeysRequest request = Proto("page_size: 2");
  do {
    const v1::ListKeysResponse page = Must(client_.ListKeys(request));
    ASSERT_TRUE(page.keys_size() == 1 || page.keys_size() == 2);
    for (const v1::Key& key : page.keys()) names.push_back(key.name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_TRUE(std::ranges::is_sorted(names));
  EXPECT_EQ(names.size(), Must(client_.ListKeys({})).keys_size());
  EXPECT_EQ(std::ranges::count(names, key_ + "-c"), 1);
}

TEST_F(KeysTest, BadPagingIsRefused) {
  Create(kTiny);
  EXPECT_EQ(Result(client_.ListKeys(Proto("page_size: 1001"))), "BAD_REQUEST");
  EXPECT_EQ(Result(client_.ListKeys(Proto("page_token: '\\0'"))), "BAD_REQUEST");
  for (const char* fields : {"page_token: 'x'", "page_token: '1:18446744073709551615'",
                             "version: 1 page_token: '2:0'"}) {
    EXPECT_EQ(Result(client_.ListLedgerEntries(ForKey(fields))), "BAD_REQUEST");
    EXPECT_EQ(Result(client_.CheckLedger(ForKey(fields))), "BAD_REQUEST");
  }
}

}  // namespace
}  // namespace leafkeep::harness
