#include "storage/trees/tree_builder.h"

#include <atomic>
#include <future>

#include "absl/time/clock.h"
#include "base/thread.h"
#include "storage/trees/tree_table.h"
#include "storage/types/stop.h"

namespace leafkeep {
namespace {

// A passing fault spoils one computation. This many in a row mean that the fault lasts.
constexpr int kMaxComputations = 3;
constexpr absl::Duration kLeasePoll = absl::Milliseconds(10);

// Runs the jobs on a thread for each core, while the calling thread does `tick` at each `period`.
absl::Status RunOnAllCores(size_t count, absl::FunctionRef<void(size_t)> job, int niceness,
                           absl::Duration period, absl::FunctionRef<absl::Status(double)> tick) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  std::vector<std::future<void>> workers(std::min<size_t>(CoreCount(), count));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      SetThreadName("lk-tree-builder");
      if (niceness > 0) SetThreadNiceness(niceness);
      for (size_t i = next++; i < count; i = next++, ++done) job(i);
    });
  }
  absl::Status status;
  for (const std::future<void>& worker : workers) {
    while (worker.wait_for(absl::ToChronoMicroseconds(period)) != std::future_status::ready) {
      if (status.ok()) status = tick(static_cast<double>(done) / static_cast<double>(count));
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

absl::StatusOr<Tree> TreeBuilder::Compute(const Signer& signer, TreeId id, TreeTable* leased) {
  const absl::Duration period = std::min(context_.lease / 4, absl::Milliseconds(250));
  const auto tick = [&](double share) {
    if (leased != nullptr) leased->RenewLease();
    RETURN_IF_ERROR(CheckRunning(context_.stop));
    return heartbeat_ ? heartbeat_(builds_ + share) : absl::OkStatus();
  };
  absl::StatusOr<Tree> tree =
      signer.BuildTree(id, [&](size_t count, absl::FunctionRef<void(size_t)> job) {
        return RunOnAllCores(count, job, niceness_, period, tick);
      });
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
    ASSIGN_OR_RETURN(const Tree first, Compute(*key.checker, id, &table));
    root = ToBytes(first.root());
  }
  ASSIGN_OR_RETURN(Tree tree, ComputeMatching(key, id, table, [&](const Tree& again) {
                     return Equal(again.root(), std::exchange(*root, ToBytes(again.root())));
                   }));
  ASSIGN_OR_RETURN(const Bytes pinned, table.Pin(tree.root()));
  if (Equal(pinned, tree.root())) return tree;
  key.halted = true;
  return context_.observer.Noted(
      key.ref, Faulty(key, id, "differs from the one that another replica pinned"));
}

absl::StatusOr<Tree> TreeBuilder::ComputeMatching(const OpenVersion& key, TreeId id,
                                                  TreeTable& table,
                                                  absl::FunctionRef<bool(const Tree&)> matches) {
  absl::Status fault;
  for (int attempt = 0; attempt < kMaxComputations; ++attempt) {
    ASSIGN_OR_RETURN(Tree tree, Compute(*key.signer, id, &table));
    if (matches(tree)) return tree;
    fault = context_.observer.Noted(key.ref, Faulty(key, id, "came out differently than before"));
  }
  key.halted = true;
  return fault;
}

}  // namespace leafkeep
