// The operator's commands for a second site. Each may run beside daemons, and commits with an
// event. None changes anything unless its `confirm` agrees.

#ifndef LEAFKEEP_STORAGE_SITES_SITES_H_
#define LEAFKEEP_STORAGE_SITES_SITES_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "storage/sites/package.h"
#include "storage/types/observer.h"
#include "storage/types/options.h"

namespace leafkeep {

// This installation as a receiver. It makes the site's key if there is none.
absl::StatusOr<Site> DescribeSite(const StoreOptions& options, Observer& observer);

// The range may begin later, if the key signs before `confirm` returns. `given_up` leaves come
// before it, and sign nowhere.
using ConfirmHandOver = absl::FunctionRef<absl::Status(const PackageHeader&, uint64_t given_up)>;

// Gives up a range of leaves for good, and only then seals the secret for `to`. A stateless key
// without a limit needs no count.
absl::StatusOr<Package> HandOver(const StoreOptions& options, Observer& observer,
                                 const VersionRef& ref, std::optional<uint64_t> leaves,
                                 const Site& to, ConfirmHandOver confirm);

// Seals a range again that was handed to that very site: the one from `first`, or else the latest.
absl::StatusOr<Package> HandOverAgain(const StoreOptions& options, Observer& observer,
                                      const VersionRef& ref, std::optional<uint64_t> first,
                                      const Site& to, ConfirmHandOver confirm);

struct Receipt {
  VersionRef ref;  // Here. Before the version exists, it has no number.
  const Algorithm* algorithm;
  bool is_new;            // Whether the package gives this site any leaves that it did not have.
  uint64_t given_up = 0;  // What is left of the range before.
  uint64_t next_leaf = 0;
  uint64_t end = 0;
  bool is_first = false;         // Whether the database has no version with this secret yet.
  uint32_t primary_version = 0;  // Here, once it is received.
};

struct Reception {
  std::string key;        // The name here. Empty: as at the other site.
  bool anchored = false;  // Then every version of the key is.
  absl::FunctionRef<absl::Status(const Receipt&)> confirm;
};

// Returns once the version can sign, so with a first range it generates the key. If it is
// interrupted in that, a daemon goes on.
absl::StatusOr<Receipt> Receive(const StoreOptions& options, Observer& observer,
                                const Package& package, const Reception& how);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_SITES_SITES_H_
