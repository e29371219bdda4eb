#include "tests/model/runner.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "proto/approval_id.h"
#include "tests/model/judge.h"
#include "tests/model/situation.h"

namespace leafkeep::model {
namespace {

const std::array<std::string, 2> kKeys = {"a", "b"};
constexpr int kSameTrees = 2;  // The one secret whose old signer made its lower trees as we do.

uint64_t CapacityOf(Scheme scheme) {
  return scheme == Scheme::kFewTime ? kFewTimeLimit : scheme == Scheme::kLms ? 32 : 1024;
}

uint64_t UpToTopLeaf(uint64_t leaf) {
  return (leaf + kLeavesPerTopLeaf - 1) / kLeavesPerTopLeaf * kLeavesPerTopLeaf;
}

class Runner {
 public:
  Runner(System& system, Tally& tally, std::vector<std::string>* story)
      : system_(system), tally_(tally), story_(story) {}

  absl::Status Take(const Step& step) {
    step_ = step;
    taken_ = true;
    detail_.clear();
    repeated_message_.reset();
    if (step.act == Act::kRepeat) {
      if (refused_.empty()) return absl::OkStatus();
      const Refused& refused = ChooseRefused();
      Tell("to ", NameOf(refused.step.act));
      step_ = refused.step;
      step_.replica = step.replica;
      step_.crash = step.crash;
      if (step_.act == Act::kLoseCommit && step.amount % 2 == 0) step_.act = Act::kSign;
      repeated_message_ = refused.message;
    }
    const bool signs = step_.act >= Act::kGenerate && step_.act <= Act::kLoseCommit;
    if (step_.act == Act::kConfirm || (now_.Apart(replica()) && !signs)) step_.replica = 0;
    if (guard_.has_value()) used_before_ = system_.UsedRequests(replica());
    system_.CrashAfter(step_.crash == 0 ? std::nullopt : std::optional(step_.crash));
    const int crashes = system_.crashes();
    const absl::Status verdict = Dispatch();
    if (system_.crashes() > crashes) {
      Tell("(with a crash after ", step_.crash, " writes)");
      ++tally_.crashes;
    }
    if (!taken_) return verdict;
    ++tally_.taken[static_cast<size_t>(step.act)];
    if (story_ != nullptr) story_->push_back(absl::StrCat(NameOf(step.act), detail_));
    return verdict;
  }

 private:
  // A pending row.
  struct Birth {
    int secret = -1;  // Unless it was imported.
    uint64_t capacity;
    bool expected = true;  // To be generated.
    bool abandoned = false;
    bool witnessed = true;  // As in KeyFacts.
  };

  // A call that opened a request.
  struct Refused {
    std::string id;
    Step step;
    std::optional<int> message;
  };

  int replica() const { return step_.replica; }
  const std::string& key() const { return kKeys[step_.key]; }

  absl::Status Skip() {
    taken_ = false;
    return absl::OkStatus();
  }
  template <typename... Pieces>
  void Tell(const Pieces&... pieces) {
    if (story_ != nullptr) absl::StrAppend(&detail_, " ", pieces...);
  }
  bool Succeeded(const absl::Status& status) {
    Tell("on replica ", replica(), ": ", status.ok() ? "done" : status.message().substr(0, 60));
    return status.ok();
  }

  // Notes the request of a call that was refused, or judges one that had an `effect`.
  absl::Status SeeCall(const std::string& call, const absl::Status& status, bool effect,
                       std::optional<int> message = std::nullopt) {
    if (const std::string id = ApprovalIdOf(status); !id.empty()) {
      if (!guard_.has_value()) return Wrong("a call that is not guarded needed approval");
      judge_.SeeRequest(id, call);
      refused_.push_back({id, step_, message});
    }
    if (!status.ok() || !effect || !guard_.has_value()) return absl::OkStatus();
    std::vector<std::string> used;
    std::ranges::set_difference(system_.UsedRequests(replica()), used_before_,
                                std::back_inserter(used));
    ++tally_.approved;
    return judge_.SeeGuardedEffect(call, used, *guard_);
  }

  // Mostly the latest.
  const Refused& ChooseRefused() const {
    return step_.which < 8 ? refused_.back() : refused_[step_.amount % refused_.size()];
  }

  absl::Status SetGuard() {
    const bool lift = guard_.has_value() && step_.which < 3;
    guard_ = lift ? Guard() : std::set{0, 1, 2, 3};
    if (!lift) guard_->erase(step_.amount % (2 * kPeople));
    Tell(lift ? "to need nothing" : "to approvals by " + absl::StrJoin(*guard_, ","));
    system_.SetGuard(guard_);
    return absl::OkStatus();
  }

  // Up to three people approve at a time, the requester among them.
  absl::Status Decide() {
    if (refused_.empty()) return Skip();
    const std::string id = ChooseRefused().id;
    const bool approve = step_.act == Act::kApprove;
    for (int i = 0; i <= (approve ? std::min(step_.which % 4, 2) : 0); ++i) {
      const int person = step_.act == Act::kWithdraw ? 0 : (step_.amount + i) % kPeople;
      Tell(id, " as person ", person);
      const absl::Status decided = system_.Decide(replica(), id, person, approve);
      if (person == 0 && !approve && ReasonOf(decided) == Reason::kNotAllowed) {
        return absl::InternalError("a caller could not withdraw its own request");
      }
      if (Succeeded(decided)) judge_.SeeDecision(id, person, approve);
    }
    return absl::OkStatus();
  }

  absl::Status Dispatch() {
    switch (step_.act) {
      case Act::kCreate:
      case Act::kRotate:
        return Create();
      case Act::kImport:
      case Act::kImportWrongly:
        return ImportKey();
      case Act::kGenerate:
        return Generate();
      case Act::kSign:
      case Act::kRetry:
      case Act::kLoseCommit:
        return Sign();
      case Act::kAdvance:
      case Act::kAdvancePastOldSigner:
        return Advance();
#define LK_CASE(name, ...) \
  case Act::k##name:       \
    return Administer(Change::k##name);
        LK_VERSION_CALLS(LK_CASE)
      case Act::kLowerLimit:
        return LowerLimit();
      case Act::kSweep:
        return Sweep();
      case Act::kCrash:
        Tell("replica ", replica());
        system_.Crash(replica());
        now_.lacks_old_keks[replica()] = false;
        return absl::OkStatus();
      case Act::kPrune:
        return system_.Prune();
      case Act::kRewrap:
        if (now_.forked || now_.cloned) return Skip();
        now_.lacks_old_keks = {true, true};
        now_.restored_since_rewrap = false;
        return system_.Rewrap();
      case Act::kBackUp:
        Tell("as ", now_.backups.size());
        now_.backups.push_back({now_.era, now_.witness_lost, now_.marked});
        system_.BackUp();
        return absl::OkStatus();
      case Act::kRestore:
      case Act::kFork:
        return Restore();
      case Act::kRestoreBoth:
        return RestoreBoth();
      case Act::kClone:
        return Clone();
      case Act::kRejoin:
        if (!now_.forked && !now_.left_behind && !now_.cloned) return Skip();
        Rejoin();
        return absl::OkStatus();
      case Act::kRestartDatabase:
        return Restart(Store::kDatabase);
      case Act::kRestartWitness:
        return Restart(Store::kWitness);
      case Act::kConfirm:
        return Confirm();
      case Act::kLoseWitness:
      case Act::kRollBackWitness:
        return LoseWitness();
      case Act::kReseed:
      case Act::kMoveWitness:
        return Reseed();
      case Act::kGuard:
        return SetGuard();
      case Act::kApprove:
      case Act::kDeny:
      case Act::kWithdraw:
        return Decide();
      case Act::kRepeat:  // Take has put the call in its place.
        break;
    }
    return Skip();
  }

  // The primary version half of the time.
  std::optional<Version> Choose() {
    const std::vector<Version> versions = system_.Show(replica(), key());
    if (versions.empty()) return std::nullopt;
    auto chosen = std::ranges::find(versions, true, &Version::primary);
    if (step_.which % 2 == 1 || chosen == versions.end()) {
      chosen = versions.begin() + static_cast<int>(step_.which / 2 % versions.size());
    }
    Tell(key(), " version ", chosen->number);
    return *chosen;
  }

  KeyFacts* FactsOf(const Version& version) {
    const auto found = public_keys_.find(version.row);
    return found == public_keys_.end() ? nullptr : &judge_.FactsOf(found->second);
  }

  void NoteBirth(Birth birth) {
    for (const Version& version : system_.Show(replica(), key())) {
      if (!births_.try_emplace(version.row, birth).second) continue;
      // The setting of a key outlives its versions.
      births_[version.row].capacity = std::min(birth.capacity, lowest_limits_[step_.key]);
    }
  }

  absl::Status Create() {
    const auto scheme = static_cast<Scheme>(step_.which % 3);
    Birth birth{.capacity = CapacityOf(scheme)};
    Tell(key());
    if (step_.act == Act::kRotate) {
      const std::vector<Version> versions = system_.Show(replica(), key());
      if (versions.empty()) return Skip();
      birth.capacity = births_[versions.front().row].capacity;
    }
    if (Succeeded(step_.act == Act::kRotate ? system_.Rotate(replica(), key())
                                            : system_.Create(replica(), key(), scheme))) {
      NoteBirth(birth);
    }
    return absl::OkStatus();
  }

  // The operator tells the truth about the old signer. Of this installation's own signatures it
  // tells only if the witness that knew them is gone, and it then stops every other copy first.
  absl::Status ImportKey() {
    const int secret = step_.which % kOutsideSecrets;
    Import import{secret, SchemeOfSecret(secret)};
    const bool hss = import.scheme == Scheme::kHss;
    KeyFacts& facts = judge_.FactsOf(system_.PublicKeyOfSecret(secret));
    const bool is_new = imported_.insert(secret).second;
    if (is_new) {
      facts.used_elsewhere = step_.amount % 3 == 0 ? 0 : step_.amount % (hss ? 120 : 20);
      if (step_.amount % 2 == 1) facts.owned_until = facts.used_elsewhere + (hss ? 65 : 5);
      facts.foreign_trees = hss && secret != kSameTrees;
    }
    const bool forgotten =
        !is_new && now_.era + witness_losses_ > 0 && !now_.marked.contains(secret);
    if (forgotten) StopOtherCopies();
    import.next_leaf = std::max(facts.used_elsewhere, forgotten ? facts.SignedUpTo() : 0);
    if (facts.owned_until != kMaxCapacity) import.leaf_limit = facts.owned_until;
    import.with_last_signature = secret == kSameTrees && import.next_leaf > 0;
    const bool wrongly = step_.act == Act::kImportWrongly;
    if (wrongly) {
      if (hss && (import.with_last_signature || facts.used_elsewhere == 0)) return Skip();
      import.scheme = hss ? Scheme::kDeeperHss : Scheme::kTallerLms;
      if (!hss) import.next_leaf += 500;
      import.leaf_limit.reset();
    }
    Tell("secret ", secret, " as ", key(), " from leaf ", import.next_leaf);
    if (import.leaf_limit.has_value()) Tell("up to ", *import.leaf_limit);
    const absl::Status imported = system_.ImportKey(replica(), key(), import);
    RETURN_IF_ERROR(
        SeeCall(absl::StrCat("import ", secret, key(), import.next_leaf, wrongly ? "?" : ""),
                imported, true));
    if (!Succeeded(imported) && !IsCrash(imported)) return absl::OkStatus();
    for (auto& [row, birth] : births_) birth.expected &= birth.secret != secret;
    if (!imported.ok()) return absl::OkStatus();

    const bool rounds = hss && !import.with_last_signature;
    uint64_t capacity = std::min(CapacityOf(import.scheme), facts.owned_until);
    if (rounds) capacity -= capacity % kLeavesPerTopLeaf;
    NoteBirth({secret, capacity, /*expected=*/!wrongly});
    if (wrongly && !hss) return absl::OkStatus();  // It must cost nothing.
    facts.may_have_used =
        std::max(facts.may_have_used, rounds ? UpToTopLeaf(import.next_leaf) : import.next_leaf);
    if (wrongly) facts.may_have_used = kMaxCapacity;
    if (forgotten) {  // A deliberate new start, which no store can know to be a second one.
      facts.destroyed = facts.disabled = facts.witnessed = false;
      facts.leaf_limit = kMaxCapacity;
    }
    return absl::OkStatus();
  }

  absl::Status Generate() {
    const bool has_keks =
        now_.forked || now_.cloned ? now_.Opens(replica()) : now_.Opens(0) && now_.Opens(1);
    if (!has_keks || (replica() == 1 && now_.left_behind)) return Skip();
    const auto waits = [&](const std::string& name) {
      return std::ranges::any_of(system_.Show(replica(), name), [](const Version& version) {
        return version.state == KeyState::kPending && !version.failure;
      });
    };
    if (std::ranges::none_of(kKeys, waits)) return Skip();
    Tell("on replica ", replica());
    if (!system_.Generate(replica())) return Skip();
    if (now_.Apart(replica())) return absl::OkStatus();
    for (const std::string& name : kKeys) {
      for (const Version& version : system_.Show(replica(), name)) {
        const Birth& birth = births_[version.row];
        if (version.state == KeyState::kPending) {
          if (birth.expected) return Wrong("a sound version was not generated");
          continue;
        }
        if (birth.secret >= 0 && !version.failure) now_.marked.insert(birth.secret);
        if (birth.abandoned) return Wrong("a version that was destroyed while pending came back");
        ASSIGN_OR_RETURN(const std::string public_key,
                         system_.PublicKey(replica(), {name, version.number}));
        KeyFacts& facts = judge_.FactsOf(public_key);
        if (public_keys_.emplace(version.row, public_key).second) {
          facts.least_limit = std::min(facts.least_limit, birth.capacity);
          facts.witnessed &= birth.witnessed;
        }
        RETURN_IF_ERROR(judge_.SeePublicKey({name, version.number}, public_key));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Sign() {
    const std::optional<Version> version = Choose();
    if (!version.has_value() || (step_.act == Act::kRetry && messages_ == 0)) return Skip();
    const int message = repeated_message_          ? *repeated_message_
                        : step_.act == Act::kRetry ? step_.amount % messages_
                                                   : messages_++;
    Tell("message ", message);
    bool should_sign = false;
    if (KeyFacts* facts = FactsOf(*version); facts && version->state != KeyState::kPending) {
      if (now_.Sound(replica())) {
        RETURN_IF_ERROR(judge_.SeeVersion(*version, public_keys_[version->row]));
        should_sign = version->state == KeyState::kEnabled && facts->witnessed &&
                      version->next_leaf < version->leaf_limit && step_.act != Act::kLoseCommit;
      }
      ++facts->may_have_used;
    } else if (now_.Apart(replica()) && version->state == KeyState::kEnabled) {
      const auto public_key = system_.PublicKey(replica(), {key(), version->number});
      // Only the copy has it yet.
      if (public_key.ok()) ++judge_.FactsOf(*public_key).may_have_used;
    }
    const absl::StatusOr<Signature> signature =
        system_.Sign(replica(), {key(), version->primary ? 0 : version->number}, message,
                     step_.act == Act::kLoseCommit);
    const std::string call = absl::StrCat("sign ", key(), version->number, " ", message);
    if (now_.Apart(replica())) {
      return Succeeded(signature.status()) ? judge_.SeeLeaves(*signature, message)
                                           : absl::OkStatus();
    }
    if (!Succeeded(signature.status())) {
      if (ReasonOf(signature.status()) == Reason::kApprovalRequired) {
        return SeeCall(call, signature.status(), false, message);
      }
      return should_sign && !IsCrash(signature.status()) ? Wrong("a key that should sign did not")
                                                         : absl::OkStatus();
    }
    const KeyFacts& known = judge_.FactsOf(signature->public_key);
    const bool fresh = signature->leaf ? !known.messages.contains(*signature->leaf)
                                       : !known.few_time_messages.contains(message);
    RETURN_IF_ERROR(SeeCall(call, absl::OkStatus(), fresh));
    ++tally_.signatures;
    if (should_sign && one_store_faults_ > 0 && !confirmed_any_) ++tally_.unattended;
    if (signature->leaf.has_value()) Tell("with leaf ", *signature->leaf);
    return judge_.SeeSignature(key(), *signature, message);
  }

  absl::Status Advance() {
    const std::optional<Version> version = Choose();
    KeyFacts* facts = version.has_value() ? FactsOf(*version) : nullptr;
    if (facts == nullptr) return Skip();
    // The old signer turns out to have gone further, which is safe until we have signed.
    const bool elsewhere = step_.act == Act::kAdvancePastOldSigner;
    if (elsewhere && (facts->used_elsewhere == 0 || !facts->messages.empty())) return Skip();
    uint64_t leaf = version->next_leaf + 1 + step_.amount % (version->leaf_limit > 32 ? 40 : 4);
    if (step_.amount % 4 == 0) leaf = std::max(leaf, version->leaf_limit - 1);
    Tell("to ", leaf);
    const absl::Status advanced =
        system_.Apply(replica(), Change::kAdvance, {key(), version->number}, leaf);
    RETURN_IF_ERROR(
        SeeCall(absl::StrCat("advance ", key(), version->number, " ", leaf), advanced, true));
    if (!Succeeded(advanced) && !IsCrash(advanced)) return absl::OkStatus();
    const bool may_round = births_[version->row].secret > 0;
    facts->may_have_used = std::max(facts->may_have_used, may_round ? UpToTopLeaf(leaf) : leaf);
    if (elsewhere && advanced.ok()) facts->used_elsewhere = std::max(facts->used_elsewhere, leaf);
    return absl::OkStatus();
  }

  absl::Status Administer(Change change) {
    const std::optional<Version> version = Choose();
    if (!version.has_value()) return Skip();
    const std::vector<Version> before = system_.Show(replica(), key());
    const absl::Status changed = system_.Apply(replica(), change, {key(), version->number}, 0);
    if (change != Change::kDisable) {
      const bool effect = change == Change::kPromote   ? !version->primary
                          : change <= Change::kDestroy ? version->state == KeyState::kDisabled
                                                       : system_.Show(replica(), key()) != before;
      RETURN_IF_ERROR(
          SeeCall(absl::StrCat(NameOf(step_.act), key(), version->number), changed, effect));
    } else if (ReasonOf(changed) == Reason::kApprovalRequired) {
      return Wrong("disabling needed approval");
    }
    if (!Succeeded(changed) && !IsCrash(changed)) return absl::OkStatus();
    KeyFacts* facts = FactsOf(*version);
    if (version->state == KeyState::kPending) {
      births_[version->row].expected = false;
      births_[version->row].abandoned |= facts == nullptr && changed.ok();
      return absl::OkStatus();
    }
    if (change == Change::kPromote) {
      return changed.ok() && facts->destroyed && facts->witnessed
                 ? Wrong("a destroyed version was promoted")
                 : absl::OkStatus();
    }
    if (change > Change::kDestroy) return absl::OkStatus();  // It is to change no fact.
    facts->ever_disabled = true;
    facts->order_may_be_lost |= now_.OrderMayBeLost(version->failure);
    facts->disabled = change != Change::kEnable && (changed.ok() || facts->disabled);
    if (change != Change::kDestroy) return absl::OkStatus();
    facts->destroyed |= changed.ok();
    const int secret = births_[version->row].secret;
    for (auto& [row, birth] : births_) {
      birth.expected &= row != version->row && (secret < 0 || birth.secret != secret);
    }
    return absl::OkStatus();
  }

  absl::Status LowerLimit() {
    const std::vector<Version> versions = system_.Show(replica(), key());
    if (versions.empty()) return Skip();
    const uint64_t limit = 1 + versions.front().next_leaf + step_.amount % 3;
    Tell("of ", key(), " to ", limit);
    const absl::Status lowered = system_.Apply(replica(), Change::kLowerLimit, {key()}, limit);
    const bool effect = std::ranges::any_of(versions, [&](const Version& version) {
      return version.state != KeyState::kDestroyed && version.leaf_limit > limit;
    });
    RETURN_IF_ERROR(SeeCall(absl::StrCat("limit ", key(), limit), lowered, effect));
    const bool done = Succeeded(lowered);
    // One that fails may have reached some marks.
    lowest_limits_[step_.key] = std::min(lowest_limits_[step_.key], limit);
    for (const Version& version : versions) {
      births_[version.row].capacity = std::min(births_[version.row].capacity, limit);
      KeyFacts* facts = FactsOf(version);
      if (facts == nullptr) continue;
      facts->least_limit = std::min(facts->least_limit, limit);
      if (done && version.state != KeyState::kPending) {
        facts->leaf_limit = std::min(facts->leaf_limit, limit);
        facts->order_may_be_lost |= now_.OrderMayBeLost(version.failure);
      }
    }
    return absl::OkStatus();
  }

  // Each version in the main database.
  std::vector<Version> Versions() {
    std::vector<Version> versions;
    for (const std::string& name : kKeys) {
      std::ranges::copy(system_.Show(0, name), std::back_inserter(versions));
    }
    return versions;
  }

  absl::Status Sweep() {
    const bool counted = system_.Sweep(0, now_.Sound(0));
    Tell(counted ? "that counts" : "that does not count");
    if (!counted)
      return now_.Sound(0) && step_.crash == 0 ? Wrong("a sweep of sound stores failed")
                                               : absl::OkStatus();
    if (now_.witness_lost) return absl::OkStatus();
    const std::vector<Version> versions = Versions();
    // Until it is generated, an import's mark is behind its row, and is not made current again.
    if (std::ranges::count(versions, KeyState::kPending, &Version::state) == 0) now_.stale = {};
    if (now_.forked || now_.cloned) return absl::OkStatus();
    now_.outrun = false;
    now_.unswept &= std::ranges::any_of(versions, [](const Version& version) {
      return version.state != KeyState::kPending && version.failure;
    });
    return absl::OkStatus();
  }

  // Every key now has an excuse, until it is confirmed.
  void NoteDoubt() {
    for (auto& [public_key, facts] : judge_.keys()) facts.witnessed = false;
    for (auto& [row, birth] : births_) birth.witnessed = false;
  }

  void NoteWitnessGone() {
    NoteDoubt();
    for (auto& [row, birth] : births_) birth.expected = false;
  }

  // Neither store may know any more what the operator ordered, or which numbers were given out.
  void BeginEra() {
    ++now_.era;
    NoteWitnessGone();
    judge_.ForgetNumbers();
    judge_.ForgetEndings();
    for (auto& [row, birth] : births_) birth.abandoned = false;
  }

  // One store may lose its stamps at any time, as long as the other has them.
  void NoteStampsLost(Store store) {
    const auto other = store == Store::kDatabase ? Store::kWitness : Store::kDatabase;
    if (now_.stale[static_cast<size_t>(other)]) NoteDoubt();
    now_.stale[static_cast<size_t>(store)] = true;
    ++one_store_faults_;
  }

  absl::Status Restart(Store store) {
    // A folder's restart clears what it shares with its clone.
    if (store == Store::kWitness && !now_.forked && now_.HasStaleCopyUp()) return Skip();
    system_.Restart(store);
    NoteStampsLost(store);
    if (store == Store::kDatabase) return absl::OkStatus();

    // Nothing vouches for the mark of a version whose row is gone.
    now_.fork_stale = true;
    std::set<int64_t> rows;
    std::set<const KeyFacts*> held;
    for (const Version& version : Versions()) {
      rows.insert(version.row);
      if (version.state != KeyState::kPending) held.insert(FactsOf(version));
    }
    for (auto& [public_key, facts] : judge_.keys()) facts.witnessed &= held.contains(&facts);
    for (auto& [row, birth] : births_) birth.witnessed &= rows.contains(row);
    return absl::OkStatus();
  }

  std::optional<int> ChooseBackup() {
    if (now_.backups.empty()) return std::nullopt;
    const int backup = static_cast<int>(step_.which % now_.backups.size());
    Tell("backup ", backup);
    return backup;
  }

  void Rejoin() {
    system_.Rejoin();
    now_.forked = now_.cloned = now_.left_behind = now_.lacks_old_keks[1] = false;
  }

  // What a person must have done to answer the second question of a confirmation.
  void StopOtherCopies() {
    if (!now_.forked && !now_.Apart(1)) return;
    Tell("(with replica 1 brought back)");
    Rejoin();
    step_.replica = 0;
    if (guard_.has_value()) used_before_ = system_.UsedRequests(0);
  }

  absl::Status Restore() {
    const std::optional<int> backup = ChooseBackup();
    if (!backup.has_value()) return Skip();
    if (step_.act == Act::kFork) {
      system_.Fork(*backup);
      now_.forked = now_.outrun = true;
      now_.fork_stale = now_.stale[static_cast<size_t>(Store::kWitness)];
      now_.cloned = now_.left_behind = now_.lacks_old_keks[1] = false;
    } else {
      system_.Restore(*backup);
      now_.restored_since_rewrap = true;
      NoteStampsLost(Store::kDatabase);
    }
    now_.unswept = true;
    if (now_.witness_lost || now_.backups[*backup].era != now_.era) {
      now_.witness_lost = true;  // Or as good as: the backup may be ahead of it, or name another.
      BeginEra();
    }
    return absl::OkStatus();
  }

  void RollBackWitness(int backup) {
    system_.RollBackWitness(backup);
    now_.marked = now_.backups[backup].marked;
    BeginEra();
    for (auto& [public_key, facts] : judge_.keys()) {
      if (!facts.order_may_be_lost) continue;
      facts.destroyed = facts.disabled = false;
      facts.leaf_limit = kMaxCapacity;
    }
  }

  absl::Status RestoreBoth() {
    const std::optional<int> backup = ChooseBackup();
    if (!backup.has_value() || now_.forked || now_.cloned) return Skip();
    system_.Restore(*backup);
    RollBackWitness(*backup);
    now_.restored_since_rewrap = now_.unswept = true;
    now_.outrun = false;
    now_.stale = {true, true};
    // A replica on a witness that replaced the restored one has the database name that again.
    now_.witness_lost = now_.backups[*backup].witness_lost || now_.left_behind;
    return absl::OkStatus();
  }

  absl::Status Clone() {
    const std::optional<int> backup = ChooseBackup();
    if (!backup.has_value()) return Skip();
    system_.Clone(*backup);
    now_.cloned = now_.outrun = now_.unswept = true;
    now_.forked = now_.left_behind = now_.lacks_old_keks[1] = false;
    BeginEra();  // On one machine, the clone of a folder can disturb the original's stamps.
    return absl::OkStatus();
  }

  absl::Status LoseWitness() {
    if (step_.act == Act::kLoseWitness) {
      system_.LoseWitness(static_cast<WitnessLoss>(step_.which % 2));
      now_.marked.clear();
      ++witness_losses_;
      now_.Complete() ? NoteWitnessGone() : BeginEra();
      judge_.ForgetEndings();
    } else {
      const std::optional<int> backup = ChooseBackup();
      if (!backup.has_value() || now_.HasStaleCopyUp()) return Skip();
      RollBackWitness(*backup);
    }
    now_.witness_lost = true;
    return absl::OkStatus();
  }

  absl::Status Reseed() {
    const bool move = step_.act == Act::kMoveWitness;
    const absl::Status reseeded = system_.Reseed(move);
    if (!reseeded.ok() && !move && (now_.forked || now_.cloned)) return Skip();
    RETURN_IF_ERROR(reseeded);
    const bool complete = now_.Complete();
    if (move && !now_.left_behind && !now_.cloned) {
      now_.left_behind = true;
      now_.saw_move = complete && !now_.witness_lost && now_.era == 0;
    }
    if (move) now_.lacks_old_keks[0] = false;
    if (move && !complete) now_.marked.clear();
    if (!complete) BeginEra();
    move ? NoteWitnessGone() : NoteDoubt();
    for (auto& [row, birth] : births_) birth.expected &= birth.secret < 0;
    now_.witness_lost = now_.outrun = false;
    now_.fork_stale = true;
    return absl::OkStatus();
  }

  // The operator answers both questions truthfully, and gives no more leaves than it must.
  absl::Status Confirm() {
    if (std::ranges::none_of(Versions(), &Version::failure)) return Skip();
    StopOtherCopies();
    const std::optional<Version> version = Choose();
    KeyFacts* facts = version.has_value() ? FactsOf(*version) : nullptr;
    if (facts == nullptr || !version->failure || version->state == KeyState::kPending ||
        facts->destroyed || version->leaf_limit > facts->leaf_limit) {
      return absl::OkStatus();
    }
    const VersionRef ref{key(), version->number};
    if (facts->disabled && !Succeeded(system_.Apply(0, Change::kDisable, ref, 0))) {
      return absl::OkStatus();
    }
    const uint64_t truth = std::max(
        {facts->SignedUpTo(), facts->used_elsewhere, uint64_t{facts->few_time_messages.size()}});
    if (truth > version->leaf_limit) return absl::OkStatus();
    Tell("at leaf ", truth);
    if (guard_.has_value()) used_before_ = system_.UsedRequests(0);
    absl::Status confirmed = system_.Confirm(ref, truth);
    // The stores know of more.
    if (ReasonOf(confirmed) == Reason::kBadRequest) confirmed = system_.Confirm(ref, std::nullopt);
    RETURN_IF_ERROR(SeeCall(absl::StrCat("confirm ", key(), version->number), confirmed, true));
    if (IsCrash(confirmed)) {
      facts->may_have_used = std::max(facts->may_have_used, UpToTopLeaf(truth));
      return absl::OkStatus();
    }
    if (!Succeeded(confirmed)) {
      const bool must_work = version->unconfirmed && now_.Sound(0) && !guard_.has_value();
      return must_work ? Wrong("an unconfirmed version could not be confirmed") : absl::OkStatus();
    }
    ++tally_.confirmed;
    confirmed_any_ = true;
    // A count of messages leaves wasted leaves out, so a replica may remember more, and stop it.
    facts->witnessed = facts->few_time_messages.empty() || truth >= facts->may_have_used;
    facts->may_have_used = std::max(facts->may_have_used, UpToTopLeaf(truth));
    return absl::OkStatus();
  }

  System& system_;
  Tally& tally_;
  std::vector<std::string>* const story_;
  Judge judge_;
  Situation now_;
  int witness_losses_ = 0;
  int one_store_faults_ = 0;
  bool confirmed_any_ = false;
  int messages_ = 0;
  std::map<int64_t, Birth> births_;             // By row.
  std::map<int64_t, std::string> public_keys_;  // Likewise.
  std::set<int> imported_;
  std::array<uint64_t, 2> lowest_limits_ = {kMaxCapacity, kMaxCapacity};

  Guard guard_;
  std::vector<Refused> refused_;

  Step step_{};
  std::optional<int> repeated_message_;
  std::set<std::string> used_before_;
  bool taken_ = false;
  std::string detail_;
};

}  // namespace

absl::Status RunSteps(System& system, const Steps& steps, Tally& tally,
                      std::vector<std::string>* story) {
  Runner runner(system, tally, story);
  for (const Step& step : steps) RETURN_IF_ERROR(runner.Take(step));
  return absl::OkStatus();
}

}  // namespace leafkeep::model
