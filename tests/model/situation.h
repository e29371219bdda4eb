// What the model's operator knows of the state of things. That decides which keys have no excuse
// for not signing, and which steps would be among the faults that no daemon can see.

#ifndef LEAFKEEP_TESTS_MODEL_SITUATION_H_
#define LEAFKEEP_TESTS_MODEL_SITUATION_H_

#include <array>
#include <set>
#include <vector>

namespace leafkeep::model {

struct Situation {
  struct Backup {
    int era;
    bool witness_lost;
    std::set<int> marked;
  };
  std::vector<Backup> backups;

  // Replica 1 may be on a copy of the database, on a copy of both stores, or on a witness that was
  // moved. If it saw that move, the witness has retired.
  bool forked = false;
  bool cloned = false;
  bool left_behind = false;
  bool saw_move = false;

  std::array<bool, 2> lacks_old_keks{};
  bool restored_since_rewrap = false;

  // The database may have lost something that no sweep has brought back from the witness.
  bool unswept = false;
  // It has stayed up while a copy of it may have signed, and no sweep has told it.
  bool outrun = false;
  // By Store: it has restarted or been restored, and no sweep has made it current again.
  std::array<bool, 2> stale{};
  bool fork_stale = false;
  bool witness_lost = false;  // Or it went back. It has not been reseeded since.
  // Counts the times that something may have been lost to both stores.
  int era = 0;
  // The outside secrets that the present witness has known as keys.
  std::set<int> marked;

  // Whether what the operator does on replica 0 fails to reach this one.
  bool Apart(int replica) const { return replica == 1 && (cloned || (left_behind && !saw_move)); }
  bool Opens(int replica) const { return !lacks_old_keks[replica] || !restored_since_rewrap; }
  bool Sound(int replica) const {
    const bool astray = left_behind || cloned || (forked && fork_stale);
    return Opens(replica) && !witness_lost && !(replica == 1 && astray);
  }
  // Whether the shadows of a folder that is put back may not know of an order that is given now.
  bool OrderMayBeLost(bool stopped) const { return witness_lost || cloned || stopped; }
  // Whether the database knows all that the witness does.
  bool Complete() const { return !forked && !cloned && !unswept; }
  // The threat model's store that was left running, and is trusted again once the other goes back.
  bool HasStaleCopyUp() const { return forked || cloned || outrun; }
};

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_SITUATION_H_
