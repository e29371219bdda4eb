// An installation as its operator and its callers see it: a database, a witness and two replicas.
// The model-based test drives one whose stores are in memory, and one of real servers.

#ifndef LEAFKEEP_TESTS_MODEL_SYSTEM_H_
#define LEAFKEEP_TESTS_MODEL_SYSTEM_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "storage/types/key_info.h"

namespace leafkeep::model {

enum class Scheme : uint8_t {
  kLms,      // 32 leaves.
  kHss,      // 32 top leaves, with 32 leaves under each.
  kFewTime,  // Limited to kFewTimeLimit messages.
  // Mistakes in an import.
  kTallerLms,  // Its public key is not that of kLms.
  kDeeperHss,  // 1,024 leaves under each top leaf, and the same public key as kHss.
};

inline constexpr uint64_t kFewTimeLimit = 3;
inline constexpr uint64_t kLeavesPerTopLeaf = 32;

// Secrets that other signers have held. The first is of kLms, and the others of kHss.
inline constexpr int kOutsideSecrets = 3;
inline Scheme SchemeOfSecret(int secret) { return secret == 0 ? Scheme::kLms : Scheme::kHss; }

// It comes with the secret's true public key.
struct Import {
  int secret;
  Scheme scheme;
  uint64_t next_leaf;
  std::optional<uint64_t> leaf_limit;
  bool with_last_signature;
};

// The calls that name a version and nothing else: the method of KeyManager, what the story calls
// it, and its weight in the draw. Its RPC has the same name, followed by KeyVersion.
#define LK_VERSION_CALLS(X) \
  X(Promote, "promote", 2)  \
  X(Disable, "disable", 3)  \
  X(Enable, "enable", 2)    \
  X(Destroy, "destroy", 3)
#define LK_ENUMERATOR(name, ...) k##name,

enum class Change : uint8_t { LK_VERSION_CALLS(LK_ENUMERATOR) kAdvance, kLowerLimit };

// What a call returns if its process died in it. Part of it may have taken effect.
inline absl::Status Crashed() { return absl::UnknownError("the process died"); }
inline bool IsCrash(const absl::Status& status) { return absl::IsUnknown(status); }

struct Version {
  uint32_t number;
  int64_t row;  // The same in every backup of this row, and in no other row.
  KeyState state;
  bool failure;  // Generation failed, or it says that it cannot sign.
  bool primary;
  uint64_t next_leaf;
  uint64_t leaf_limit;
  bool unconfirmed = false;

  bool operator==(const Version&) const = default;
};

// As the signature's own bytes have it.
struct Signature {
  uint32_t version;
  std::string public_key;
  std::optional<uint64_t> leaf;      // Nothing for a few-time key.
  std::optional<uint64_t> top_leaf;  // For HSS, with the key of the tree that it signs.
  std::string lower_tree;
};

// Person 0 makes every call, and the others only approve and deny.
inline constexpr int kPeople = 4;
inline constexpr size_t kApprovalsNeeded = 2;
// Who holds the right to approve. Nothing: no call needs approval.
using Guard = std::optional<std::set<int>>;

enum class WitnessLoss : uint8_t {
  kEmptied,   // It keeps its id, and nothing else.
  kReplaced,  // By a new one from `leafkeepd init`.
};

enum class Store : uint8_t { kDatabase, kWitness };

// Replica 0 always uses the main database and the present witness. So does replica 1, until a fork,
// a clone or a move of the witness. Nothing is generated until Generate is called.
class System {
 public:
  virtual ~System() = default;

  // The process of the next call that writes dies after this many durable writes, if it would make
  // more. Generation and the operator's commands are then repeated. Real processes do not die so.
  virtual void CrashAfter(std::optional<int> /*writes*/) {}
  virtual int crashes() const { return 0; }

  virtual absl::Status Create(int replica, const std::string& key, Scheme scheme) = 0;
  virtual absl::Status ImportKey(int replica, const std::string& key, const Import& import) = 0;
  virtual absl::Status Rotate(int replica, const std::string& key) = 0;
  // Returns once the replica's database has no pending version, or at once, with false, if the
  // witness is not that database's.
  virtual bool Generate(int replica) = 0;
  // `number` is the leaf of an advance, or the limit.
  virtual absl::Status Apply(int replica, Change change, const VersionRef& ref,
                             uint64_t number) = 0;
  virtual absl::Status Confirm(const VersionRef& ref, std::optional<uint64_t> next_leaf) = 0;
  // The message is its own request id. With `lose_commit`, the batch fails after its grant.
  virtual absl::StatusOr<Signature> Sign(int replica, const VersionRef& ref, int message,
                                         bool lose_commit) = 0;

  // Guards signing and administration, on both replicas. ApprovalIdOf gives a refusal's request.
  virtual void SetGuard(const Guard& guard) = 0;
  virtual absl::Status Decide(int replica, const std::string& request, int person,
                              bool approve) = 0;
  // Those that the replica's database has as used.
  virtual std::set<std::string> UsedRequests(int replica) = 0;

  // Empty if there is no such key.
  virtual std::vector<Version> Show(int replica, const std::string& key) = 0;
  virtual absl::StatusOr<std::string> PublicKey(int replica, const VersionRef& ref) = 0;
  virtual std::string PublicKeyOfSecret(int secret) = 0;

  // Returns whether the sweep counted. If it is `expected` to, that is worth a long wait.
  virtual bool Sweep(int replica, bool expected) = 0;
  // Kills it, and starts it again with every KEK that there has been.
  virtual void Crash(int replica) = 0;
  virtual absl::Status Prune() = 0;
  // To a new KEK. Both replicas start again with that one alone.
  virtual absl::Status Rewrap() = 0;

  // Saves both stores, under the next number from 0.
  virtual void BackUp() = 0;
  virtual void Restore(int backup) = 0;
  // Replica 1 starts again, on a copy of a backup or else on the main database, with the present
  // witness and every KEK.
  virtual void Fork(int backup) = 0;
  // The same, on a copy of both stores. Copies of a folder are on the same machine.
  virtual void Clone(int backup) = 0;
  virtual void Rejoin() = 0;
  // The store loses its stamps, and nothing else.
  virtual void Restart(Store store) = 0;

  virtual void LoseWitness(WitnessLoss how) = 0;
  virtual void RollBackWitness(int backup) = 0;
  // With `move`, onto a new witness, on which only replica 0 starts again.
  virtual absl::Status Reseed(bool move) = 0;
};

// Each test program has one kind. `variant` differs from one sequence to the next.
std::unique_ptr<System> NewSystem(uint64_t variant);

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_SYSTEM_H_
