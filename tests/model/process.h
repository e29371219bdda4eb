// One leafkeepd, made of the product's own parts on stores in memory. It has no thread, so it does
// only what it is told.

#ifndef LEAFKEEP_TESTS_MODEL_PROCESS_H_
#define LEAFKEEP_TESTS_MODEL_PROCESS_H_

#include <memory>
#include <optional>

#include "storage/keys/key_manager.h"
#include "storage/keys/sweeper.h"
#include "tests/model/memory_stores.h"
#include "tests/model/system.h"

namespace leafkeep::model {

inline constexpr const char* kCaller = "0";

struct Process {
  // Makes one batch of the request, as the ledger does. The message is its own request id.
  absl::StatusOr<Signature> Sign(const VersionRef& ref, int message);
  // Does for a pending version what Generator does, without the trees.
  absl::Status Generate(int64_t id);
  absl::Status Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf);

  const StoreOptions& options;
  DatabaseContents& database_contents;
  WitnessContents& witness_contents;
  Fate fate = {};
  AnchorTable* tpm = nullptr;

  Observer observer = {};
  const std::unique_ptr<Database> database = NewMemoryDatabase(database_contents, fate);
  const std::unique_ptr<Anchor> anchor = tpm == nullptr ? nullptr : NewMemoryAnchor(*tpm, fate);
  const std::unique_ptr<Witness> witness =
      WithAnchor(NewMemoryWitness(witness_contents, fate), anchor.get());
  Catalog catalog = {};
  VersionCache versions{database->tables(), observer, options.find_algorithm};
  Operations operations{
      {options, observer, *database, *witness, versions, catalog, [](int64_t) {}}};
  KeyReports reports{operations, versions, catalog};
  KeyManager keys{operations, versions, reports};
  Sweeper sweeper{operations, versions, reports, {}};
};

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_PROCESS_H_
