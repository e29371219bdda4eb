// Every parameter set, by name.

#ifndef LEAFKEEP_CORE_SCHEMES_REGISTRY_H_
#define LEAFKEEP_CORE_SCHEMES_REGISTRY_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/algorithm.h"
#include "core/mutex.h"
#include "core/simd/cpu.h"

namespace leafkeep {

// Thread-safe. Owns the algorithms that it hands out.
class Registry {
 public:
  // The algorithms use the best kernels that `cpu` allows. `others` are listed last.
  explicit Registry(Cpu cpu, std::vector<std::unique_ptr<const Algorithm>> others = {});

  // Takes a name in any letter case. The error for a wrong one gives the nearest names.
  absl::StatusOr<const Algorithm*> Find(std::string_view name) const;

  // The same for a name from anyone at all. It does not keep a set that it has to make, so a
  // stream of odd names fills nothing.
  absl::StatusOr<std::shared_ptr<const Algorithm>> Borrow(std::string_view name) const;
  // The same in two steps, with no Abseil: null for a wrong name, and then what to tell its author.
  std::shared_ptr<const Algorithm> BorrowOrNull(std::string_view name) const;
  std::string AdviceOnName(std::string_view name) const;

  // Grouped by family. HSS sets with mixed levels are too many to list, but Find knows them.
  const std::vector<const Algorithm*>& All() const { return listed_; }

 private:
  const Cpu cpu_;
  std::string other_names_;
  std::vector<const Algorithm*> listed_;
  mutable Mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<const Algorithm>, std::less<>> by_folded_name_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_REGISTRY_H_
