// Sequences of what an operator or a caller can do: drawing them, and making a failing one short.

#ifndef LEAFKEEP_TESTS_MODEL_STEPS_H_
#define LEAFKEEP_TESTS_MODEL_STEPS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tests/model/system.h"

namespace leafkeep::model {

enum class Act : uint8_t {
  kCreate,
  kImport,
  kImportWrongly,
  kRotate,
  kGenerate,  // Those above make a pending version.
  kSign,
  kRetry,
  kLoseCommit,
  kAdvance,
  kAdvancePastOldSigner,
  LK_VERSION_CALLS(LK_ENUMERATOR) kLowerLimit,
  kSweep,
  kCrash,
  kPrune,
  kRewrap,
  kBackUp,
  kRestore,
  kFork,
  kRejoin,
  kLoseWitness,
  kRollBackWitness,
  kReseed,
  kMoveWitness,
  kRestoreBoth,
  kClone,
  kRestartDatabase,
  kRestartWitness,
  kConfirm,
  kGuard,  // A sequence has all of the acts from here on, or none.
  kApprove,
  kDeny,
  kWithdraw,
  kRepeat,
};
inline constexpr int kActs = static_cast<int>(Act::kRepeat) + 1;

std::string_view NameOf(Act act);

// `which` and `amount` choose among whatever there is when the step is taken, so a step still means
// something once others have been removed.
struct Step {
  Act act;
  uint8_t replica;
  uint8_t key;
  uint8_t which;
  uint8_t amount;
  uint8_t crash;  // After this many durable writes. 0: never.
};
using Steps = std::vector<Step>;

Steps DrawSteps(uint64_t seed, int count);

// Removes and simplifies steps for as long as `fails` holds.
Steps Shrink(Steps steps, absl::FunctionRef<bool(const Steps&)> fails);

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_STEPS_H_
