#include "storage/trees/tree_builder.h"

#include <atomic>
#include <future>

#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/thread.h"
#include "storage/trees/tree_table.h"
#include "storage/types/stop.h"

namespace leafkeep {
namespace {

// A passing fault spoils one computation. This many in a row mean that the fault lasts.
constexpr int kMaxComputations = 3;
constexpr absl::Duration kLeasePoll = absl::Milliseconds(10);

// Runs the jobs on a thread for each core. At each `period`, the calling thread tells `tick` how
// many of the first jobs are done.
absl::Status RunOnAllCores(size_t count, absl::FunctionRef<void(size_t)> job, int niceness,
                           absl::Duration period, absl::FunctionRef<absl::Status(size_t)> tick) {
  std::atomic<size_t> next = 0;
  std::vector<std::atomic<bool>> finished(count);
  std::vector<std::future<void>> workers(std::min<size_t>(CoreCount(), count));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      SetThreadName("lk-tree-builder");
      if (niceness > 0) SetThreadNiceness(niceness);
      for (size_t i = next++; i < count; i = next++) {
        job(i);
        finished[i] = true;
      }
    });
  }
  absl::Status status;
  size_t done = 0;
  for (const std::future<void>& worker : workers) {
    while (worker.wait_for(absl::ToChronoMicroseconds(period)) != std::future_status::ready) {
      while (done < count && finished[done]) ++done;
      if (status.ok()) status = tick(done);
      if (!status.ok()) next = count;
    }
  }
  return status;
}

absl::Status Faulty(const OpenVersion& key, TreeId id, std::string_view finding) {
  return Error(Reason::kSelfCheckFailed, "tree ", id.index, " of layer ", id.layer, " of ",
               Describe(key.ref), " ", finding,
               ". Nothing was signed with it. Have this machine's hardware checked.");
}

}  // namespace

absl::StatusOr<Tree> TreeBuilder::Compute(const OpenVersion& key, TreeId id, Pass pass,
                                          TreeTable* leased) {
  TreeTable table(context_, key, id);
  std::optional<int> draft;
  if (drafts_ && pass != Pass::kAgain)
    draft = 2 * static_cast<int>(*drafts_) + static_cast<int>(pass);
  const auto run = [&](size_t count, const TreeJobs& jobs) -> absl::Status {
    const size_t share = jobs.floor().size() / count;
    ASSIGN_OR_RETURN(size_t stored, draft ? table.LoadDraft(*draft, jobs.floor()) : 0);
    const size_t resumed = stored / share;
    Instant saved = Instant::Now();
    const auto tick = [&](size_t done) {
      if (leased != nullptr) leased->RenewLease();
      if (draft && saved.Elapsed() > context_.lease) {
        stored = table.ExtendDraft(*draft, stored, jobs.floor().first(done * share));
        saved = Instant::Now();
      }
      RETURN_IF_ERROR(CheckRunning(context_.stop));
      const double part = static_cast<double>(std::max(done, resumed)) / static_cast<double>(count);
      return heartbeat_ ? heartbeat_(builds_ + part) : absl::OkStatus();
    };
    return RunOnAllCores(
        count, [&](size_t i) { i < resumed ? jobs.Resume(i) : jobs(i); }, niceness_,
        std::min(context_.lease / 4, absl::Milliseconds(250)), tick);
  };
  absl::StatusOr<Tree> tree = (pass == Pass::kCheck ? key.checker : key.signer)->BuildTree(id, run);
  ++builds_;
  return tree;
}

absl::StatusOr<EndorsedTree> TreeBuilder::Obtain(const OpenVersion& key, TreeId id,
                                                 const Tree* parent) {
  TreeTable table(context_, key, id);
  while (true) {
    RETURN_IF_ERROR(CheckRunning(context_.stop));
    ASSIGN_OR_RETURN(std::optional<EndorsedTree> stored, table.Load());
    if (stored.has_value()) return *std::move(stored);
    ASSIGN_OR_RETURN(const bool leased, table.TakeLease());
    if (leased) break;
    absl::SleepFor(kLeasePoll);
  }
  ASSIGN_OR_RETURN(EndorsedTree built, Build(key, id, parent, table));
  RETURN_IF_ERROR(table.Store(built));
  return built;
}

absl::StatusOr<EndorsedTree> TreeBuilder::Build(const OpenVersion& key, TreeId id,
                                                const Tree* parent, TreeTable& table) {
  const Signer& signer = *key.signer;
  if (parent == nullptr) {
    context_.observer.Report(Event::kTreeRebuilt, key.ref,
                             "no good top tree is stored, so the key is being generated again");
    ASSIGN_OR_RETURN(Tree top, ComputeMatching(key, id, table, [&](const Tree& tree) {
                       return signer.PublicKey(tree) == key.public_key;
                     }));
    return EndorsedTree{std::move(top), {}};
  }

  ASSIGN_OR_RETURN(Tree tree, ComputePinned(key, id, table));
  Bytes endorsement = signer.Endorse(id, tree.root(), *parent);
  // Made twice, because one with a faulty randomiser would still verify.
  if (!ConstantTimeEqual(endorsement, key.checker->Endorse(id, tree.root(), *parent)) ||
      !signer.CheckEndorsement(id, tree.root(), endorsement, parent->root())) {
    Wipe(endorsement);
    return context_.observer.Noted(key.ref,
                                   Faulty(key, id, "got a faulty signature from its parent"));
  }
  return EndorsedTree{std::move(tree), std::move(endorsement)};
}

// A parent's leaf may sign only one root, ever, so two computations must agree on it: this one and
// the pin, or two that are made now. A pin lost in a restore therefore does no harm.
absl::StatusOr<Tree> TreeBuilder::ComputePinned(const OpenVersion& key, TreeId id,
                                                TreeTable& table) {
  ASSIGN_OR_RETURN(std::optional<Bytes> root, table.LoadPin());
  if (root.has_value()) {
    return ComputeMatching(key, id, table,
                           [&](const Tree& tree) { return Equal(tree.root(), *root); });
  }

  {
    ASSIGN_OR_RETURN(const Tree first, Compute(key, id, Pass::kCheck, &table));
    root = ToBytes(first.root());
  }
  ASSIGN_OR_RETURN(Tree tree, ComputeMatching(key, id, table, [&](const Tree& again) {
                     return Equal(again.root(), std::exchange(*root, ToBytes(again.root())));
                   }));
  ASSIGN_OR_RETURN(const Bytes pinned, table.Pin(tree.root()));
  if (Equal(pinned, tree.root())) return tree;
  key.halted = true;
  return context_.observer.Noted(
      key.ref, Faulty(key, id, "differs from the root that another replica pinned"));
}

absl::StatusOr<Tree> TreeBuilder::ComputeMatching(const OpenVersion& key, TreeId id,
                                                  TreeTable& table,
                                                  absl::FunctionRef<bool(const Tree&)> matches) {
  absl::Status fault;
  for (int attempt = 0; attempt < kMaxComputations; ++attempt) {
    ASSIGN_OR_RETURN(Tree tree,
                     Compute(key, id, attempt == 0 ? Pass::kMain : Pass::kAgain, &table));
    if (matches(tree)) return tree;
    fault = context_.observer.Noted(key.ref, Faulty(key, id, "came out differently than before"));
  }
  key.halted = true;
  return fault;
}

}  // namespace leafkeep
