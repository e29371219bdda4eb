// Storage in this process, without gRPC, so that it can run under ThreadSanitizer and be given an
// algorithm that miscomputes.

#include "storage/store.h"

#include <array>
#include <atomic>
#include <future>
#include <list>
#include <thread>

#include "storage/maintenance/maintenance.h"
#include "storage/tables/verified_layers.h"
#include "tests/custody/expectations.h"
#include "tests/custody/faulty_algorithm.h"
#include "tests/harness/oracle.h"
#include "tests/harness/postgres.h"

// An error's reference count drops inside the installed Abseil, where ThreadSanitizer cannot see
// it. NOLINTNEXTLINE(bugprone-reserved-identifier, misc-use-internal-linkage)
extern "C" const char* __tsan_default_suppressions() {
  return "race:absl::*::Status*::Unref\nrace:absl::*::Status::~Status\n";
}

namespace leafkeep::harness {
namespace {

class EventCounts : public Observer {
 public:
  void Report(Event event, const VersionRef& /*version*/, std::string_view /*detail*/) override {
    ++counts_[static_cast<size_t>(event)];
  }
  void BatchCommitted(size_t leaves, absl::Duration /*witness*/,
                      absl::Duration /*commit*/) override {
    if (leaves > 1) ++shared_commits;
  }
  int operator[](Event event) const { return counts_[static_cast<size_t>(event)]; }

  std::atomic<int> shared_commits = 0;

 private:
  std::array<std::atomic<int>, 256> counts_{};
};

SpendRequest RequestFor(const std::string& message) {
  return {.ref = {"k"}, .message = ToBytes(AsView(message)), .request_id = message};
}

class StoreTest : public testing::Test {
 protected:
  void TearDown() override { EXPECT_TRUE(Ok(oracle_.Verdict())); }

  Store& OpenWithKey(std::string_view algorithm, const KeySettings& settings = {}, int floor = 0) {
    algorithm_.emplace(*Must(FindAlgorithm(algorithm)), floor);
    Must(Initialize(options_, events_));
    Store& store = Open();
    Must(store.keys().Create({"k", std::string(algorithm), settings}, "test"));
    if (!WaitUntil([&] { return events_[Event::kKeyGenerated] > 0; })) Fail("no key");
    public_key_ = Must(store.keys().GetPublicKey({"k"})).bytes;
    return store;
  }
  Store& Open() { return *stores_.emplace_back(Must(Store::Open(options_, events_))); }

  static absl::StatusOr<SpentLeaf> Spend(Store& store, SpendRequest request) {
    std::promise<absl::StatusOr<SpentLeaf>> promise;
    auto future = promise.get_future();
    request.done = [promise = std::move(promise)](absl::StatusOr<SpentLeaf> leaf) mutable {
      promise.set_value(std::move(leaf));
    };
    store.ledger().Spend(std::move(request));
    return future.get();
  }

  absl::StatusOr<Bytes> Release(SpentLeaf leaf, std::string_view message) {
    ASSIGN_OR_RETURN(Bytes signature, std::move(leaf).Sign());
    oracle_.Record(algorithm_->info().name, AsText(public_key_), message, AsText(signature));
    return signature;
  }

  absl::StatusOr<Bytes> Sign(Store& store, SpendRequest request) {
    const std::string message(AsText(request.message));
    ASSIGN_OR_RETURN(SpentLeaf leaf, Spend(store, std::move(request)));
    return Release(std::move(leaf), message);
  }
  absl::StatusOr<Bytes> Sign(Store& store, const std::string& message) {
    return Sign(store, RequestFor(message));
  }

  Oracle oracle_;
  EventCounts events_;
  TempDir folder_;
  std::optional<FaultyAlgorithm> algorithm_;
  StoreOptions options_{.database = Postgres::Shared().NewDatabase(),
                        .witness = folder_ / "witness",
                        .keks = {folder_ / "kek"},
                        .find_algorithm = [this](std::string_view) { return &*algorithm_; },
                        .sweep_interval = absl::Milliseconds(20)};
  Bytes public_key_;
  std::list<std::unique_ptr<Store>> stores_;
};

TEST_F(StoreTest, ThreadsOnTwoStoresShareCommitsAndNeverALeaf) {
  options_.tree_cache_bytes = 1;
  const std::array<Store*, 2> stores = {&OpenWithKey(kHss), &Open()};
  constexpr int kThreads = 12;
  constexpr int kEach = 40;
  std::vector<std::jthread> signers;
  signers.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    // Each pair of threads asks for the same signatures, one at each store.
    signers.emplace_back([&, thread] {
      for (int i = 0; i < kEach; ++i) {
        EXPECT_TRUE(Ok(Sign(*stores[thread % 2], absl::StrCat(thread / 2, " ", i))));
      }
    });
  }
  for (int i = 0; i < 20; ++i) {
    Store& store = *stores[i % 2];
    EXPECT_TRUE(Ok(store.keys().Update("k", {.max_signatures = 30'000 - i}, "test")));
    EXPECT_EQ(Must(store.audit().Check({"k"}, 0)).findings.size(), 0);
    EXPECT_LE(store.catalog().Keys().size(), 1);
  }
  signers.clear();
  EXPECT_EQ(oracle_.tally().distinct, kThreads / 2 * kEach);
  EXPECT_EQ(Must(stores[0]->keys().Get("k")).versions[0].next_leaf, kThreads / 2 * kEach);
  EXPECT_GT(events_.shared_commits, 0);
}

TEST_F(StoreTest, ClosingAnswersEveryWaitingRequestOnce) {
  Store& store = OpenWithKey(kHss);
  std::atomic<int> answers = 0;
  for (int i = 0; i < 1000; ++i) {
    SpendRequest request = RequestFor(absl::StrCat(i));
    request.done = [&](const absl::StatusOr<SpentLeaf>& leaf) {
      EXPECT_TRUE(leaf.ok() || Refused(Reason::kShuttingDown, leaf)) << leaf.status();
      ++answers;
    };
    store.ledger().Spend(std::move(request));
  }
  ASSERT_TRUE(WaitUntil([&] { return answers > 0; }));
  stores_.clear();
  EXPECT_EQ(answers, 1000);
}

TEST_F(StoreTest, ReplicasShareEachTreeAndTheNextIsBuiltAhead) {
  Store& first = OpenWithKey(kHss);
  Store& second = Open();
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(Ok(Sign(i % 2 ? first : second, absl::StrCat(i))));
  ASSERT_TRUE(WaitUntil([&] { return algorithm_->RootsEndorsedFor({0, 1}) == 1; }));
  for (int i = 20; i < 34; ++i) ASSERT_TRUE(Ok(Sign(i % 2 ? first : second, absl::StrCat(i))));
  ASSERT_TRUE(Ok(Sign(Open(), "on a new replica")));

  EXPECT_EQ(algorithm_->BuildsOf({2, 0}), 1);
  // Twice, since two computations must agree on a root that is to be signed.
  for (const TreeId id : {TreeId{1, 0}, {0, 0}, {0, 1}}) EXPECT_EQ(algorithm_->BuildsOf(id), 2);
}

TEST_F(StoreTest, ReserveIsKeptForCallersWithTheRight) {
  Store& store = OpenWithKey(kLms32, {.max_signatures = 5, .reserve = 2});
  for (const char* message : {"a", "b", "c"}) ASSERT_TRUE(Ok(Sign(store, message)));
  EXPECT_TRUE(Refused(Reason::kKeyExhausted, Sign(store, "d")));
  EXPECT_TRUE(Ok(Sign(store, "a")));

  const auto from_reserve = [&](const std::string& message) {
    SpendRequest request = RequestFor(message);
    request.may_use_reserve = true;
    return Sign(store, std::move(request));
  };
  EXPECT_TRUE(Ok(from_reserve("d")));
  EXPECT_TRUE(Ok(from_reserve("e")));
  EXPECT_TRUE(Refused(Reason::kKeyExhausted, from_reserve("f")));
}

TEST_F(StoreTest, QuotaIsSharedByReplicasSparesReplaysAndEndsWithTheDay) {
  const std::array<Store*, 2> stores = {&OpenWithKey(kLms1024), &Open()};
  const auto sign = [&](const std::string& caller, int i) {
    SpendRequest request = RequestFor(absl::StrCat(i));
    request.caller = caller;
    request.quotas.own = 5;
    return Sign(*stores[i % 2], std::move(request)).status();
  };
  ASSERT_TRUE(Ok(sign("ci", 0)));
  // A day that lies ahead cannot end while the test runs.
  Sql(options_.database, "UPDATE quota SET day = day + 1");
  std::vector<std::future<absl::Status>> calls;
  for (int i = 1; i <= 12; ++i) calls.push_back(std::async(std::launch::async, sign, "ci", i));
  int refused = 0;
  for (auto& call : calls) refused += ReasonOf(call.get()) == Reason::kQuotaExceeded;
  EXPECT_EQ(refused, 8);
  EXPECT_EQ(oracle_.tally().distinct, 5);

  EXPECT_TRUE(Ok(sign("ci", 0)));
  EXPECT_TRUE(Ok(sign("another caller", 20)));
  EXPECT_TRUE(Refused(Reason::kQuotaExceeded, sign("ci", 21)));
  Sql(options_.database, "UPDATE quota SET day = day - 3");
  EXPECT_TRUE(Ok(sign("ci", 21)));
}

using FaultedComputation = StoreTest;

TEST_F(FaultedComputation, OfASignatureReleasesNothing) {
  Store& store = OpenWithKey(kXmssMt);
  const Bytes first = Must(Sign(store, "first"));
  ASSERT_TRUE(Ok(Sign(store, "second")));
  int alarms = 0;
  for (const Fault fault :
       {Fault::kLeaf, Fault::kRandomiser, Fault::kPrfKey, Fault::kChunk, Fault::kSignature}) {
    SCOPED_TRACE(static_cast<int>(fault));
    algorithm_->Inject(fault);
    EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, Sign(store, "first")));
    EXPECT_EQ(events_[Event::kSelfCheckFailed], ++alarms);
    algorithm_->Inject(Fault::kNone);
    EXPECT_EQ(Must(Sign(store, "first")), first);
  }
}

// The oracle verifies every signature that is released, in full.
TEST_F(FaultedComputation, OfAKeptSubtreeReleasesNothingAndARetryComputesItAgain) {
  Store& store = OpenWithKey(kLms32, {}, /*floor=*/3);
  algorithm_->Inject(Fault::kKeptSubtree);  // In the node above leaves 4 to 7, once leaf 0 has it.
  ASSERT_TRUE(Ok(Sign(store, "leaf 0")));
  EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, Sign(store, "leaf 1")));
  EXPECT_TRUE(Ok(Sign(store, "leaf 1")));
  for (int leaf = 2; leaf < 32; ++leaf) EXPECT_TRUE(Ok(Sign(store, absl::StrCat("leaf ", leaf))));
  EXPECT_EQ(events_[Event::kSelfCheckFailed], 1);
}

class UpperLayers : public StoreTest, public testing::WithParamInterface<std::string_view> {};
INSTANTIATE_TEST_SUITE_P(Of, UpperLayers, testing::Values(kXmssMt, kHss));

TEST_P(UpperLayers, AreVerifiedOnceForEachBottomTree) {
  Store& store = OpenWithKey(GetParam());
  const int before = algorithm_->whole_verifications();
  for (int leaf = 0; leaf < 200; ++leaf) ASSERT_TRUE(Ok(Sign(store, absl::StrCat("leaf ", leaf))));
  EXPECT_EQ(algorithm_->whole_verifications() - before, 7);
}

TEST_P(UpperLayers, ThatAreDamagedOnceVerifiedReleaseNothing) {
  Store& store = OpenWithKey(GetParam());
  algorithm_->Inject(Fault::kKeptEndorsement);
  ASSERT_TRUE(Ok(Sign(store, "verified in full")));
  EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, Sign(store, "compared")));
  EXPECT_TRUE(Ok(Sign(store, "compared")));
  EXPECT_EQ(events_[Event::kSelfCheckFailed], 1);
}

TEST_P(UpperLayers, ThatAreKnownLetNoFlippedBitThrough) {
  Store& store = OpenWithKey(GetParam());
  const Bytes signature = Must(Sign(store, "message"));
  VerifiedLayers layers;
  const auto verifies = [&](View bytes) {
    const std::unique_ptr<Digester> digester = algorithm_->StartVerify(public_key_, bytes);
    if (digester == nullptr) return false;
    digester->Update(AsView("message"));
    return layers.Verify(*algorithm_, public_key_, 0, digester->Finish(), bytes);
  };
  ASSERT_TRUE(verifies(signature));
  for (size_t at = 0; at < signature.size(); at += at < 64 ? 1 : 13) {
    Bytes flipped = signature;
    flipped[at] ^= 1 << at % 8;
    EXPECT_FALSE(verifies(flipped)) << at;
  }
  EXPECT_TRUE(verifies(signature));
}

TEST_F(FaultedComputation, OfAnyChunkOfAStreamReleasesNothing) {
  Store& store = OpenWithKey(kLms32);
  const auto stream = [&] {
    SpendRequest request{.ref = {"k"}, .request_id = "id"};
    request.stream_digest = FromHex(MustRun({"sha256sum"}, {"one two"}).substr(0, 64));
    SpentLeaf leaf = Must(Spend(store, std::move(request)));
    for (const char* chunk : {"one ", "two"}) leaf.Update(AsView(chunk));
    return Release(std::move(leaf), "one two");
  };
  for (int occasion = 0; occasion < 4; ++occasion) {  // Two chunks, into two hashes.
    algorithm_->Inject(Fault::kChunk, occasion);
    EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, stream()));
  }
  EXPECT_TRUE(Ok(stream()));
}

TEST_F(FaultedComputation, OfAChildRootIsNeverPinnedOrSigned) {
  Store& store = OpenWithKey(kHss);
  for (const int computation : {0, 1}) {
    const TreeId child{0, 10U + computation};
    algorithm_->Inject(Fault::kChildRoot, computation);
    Must(store.keys().Advance({"k"}, 32 * child.index, "test"));
    const std::string message = absl::StrCat("under ", child.index);
    const Bytes signature = Must(Sign(store, message));

    // The same again, against the pin.
    Sql(options_.database, "DELETE FROM tree WHERE layer = 0");
    algorithm_->Inject(Fault::kChildRoot);
    EXPECT_EQ(Must(Sign(Open(), message)), signature);
    EXPECT_EQ(algorithm_->RootsEndorsedFor(child), 1);
  }
  EXPECT_GE(events_[Event::kSelfCheckFailed], 4);
}

TEST_F(FaultedComputation, ThatLastsStopsTheKeyOnThatReplica) {
  Store& store = OpenWithKey(kHss);
  algorithm_->Inject(Fault::kChildRoot, 0, 100);
  Must(store.keys().Advance({"k"}, 320, "test"));
  EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, Sign(store, "a")));
  EXPECT_EQ(algorithm_->RootsEndorsedFor({0, 10}), 0);
  EXPECT_EQ(SqlNumber(options_.database, "SELECT count(*) FROM pin WHERE tree = 10"), 0);
  EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, Sign(store, "b")));
  EXPECT_EQ(Must(store.keys().Get("k")).versions[0].next_leaf, 321);
}

TEST_F(FaultedComputation, OfAnEndorsementIsNotStored) {
  options_.stall_timeout = absl::Seconds(1);  // A failed build keeps its lease this long.
  Store& store = OpenWithKey(kHss);
  algorithm_->Inject(Fault::kEndorsement);
  Must(store.keys().Advance({"k"}, 320, "test"));
  EXPECT_TRUE(Refused(Reason::kSelfCheckFailed, Sign(store, "a")));
  EXPECT_TRUE(Ok(Sign(Open(), "a")));
}

TEST_F(StoreTest, AQuotaThatAWrongClockDatedAheadStartsAgainTheNextDay) {
  options_.sweep_interval = absl::Hours(1);
  Store& store = OpenWithKey(kLms32);
  const auto sign = [&](const std::string& message) {
    SpendRequest request = RequestFor(message);
    request.quotas.own = 1;
    return Sign(store, std::move(request));
  };
  ASSERT_TRUE(Ok(sign("a")));
  Sql(options_.database, "UPDATE quota SET day = day + 365");
  EXPECT_TRUE(Refused(Reason::kQuotaExceeded, sign("b")));
  Sql(options_.database, "UPDATE quota SET day = day - 1");
  EXPECT_TRUE(Ok(sign("b")));

  // This time the caller stays away, and a sweep puts the date right.
  Sql(options_.database, "UPDATE quota SET day = day + 365");
  Open();
  Sql(options_.database, "UPDATE quota SET day = day - 1");
  EXPECT_TRUE(Ok(sign("c")));
}

}  // namespace
}  // namespace leafkeep::harness
