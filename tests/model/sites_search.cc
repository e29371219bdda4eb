// Takes seeded steps on sites that share a key, with operators who tell the truth, under one judge.
// Options: --sequences=N, --length=N, and --expect=TEXT to pass only by finding such a failure.

#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <random>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "tests/model/judge.h"
#include "tests/model/sites.h"

namespace leafkeep::model {
namespace {

using Tally = std::map<std::string, uint64_t>;  // Of the steps that worked.

// What a site's operator knows.
struct Notes {
  uint64_t reached = 0;  // Past every leaf that it has signed or handed over.
  int backups = 0;
  bool anchored = false;
  bool disabled = false;
  bool sound = true;      // No fault has come, so it has no excuse.
  bool unmarked = false;  // Its witness has no mark, so only its database knows of a disabling.
  std::vector<bool> unmarked_in_backup;
  uint64_t received_until = 0;
  uint64_t offered_until = 0;  // A `receive` that fails may still have reached the witness.
};

class Story {
 public:
  explicit Story(uint64_t seed)
      : random_(seed), scheme_(static_cast<Scheme>(seed % 3)), sites_(NewSites(scheme_, seed / 3)) {
    for (site_ = 0; site_ < kSites; ++site_) {
      notes().unmarked = site_ > 0;
      BackUp();
    }
  }

  absl::Status Step() {
    site_ = std::min(Below(5) / 2, 2);
    const int dice = Below(100);
    if (dice < 27) return Sign(Below(8) == 0).status();
    if (dice < 32) return Confirm();
    if (dice < 45) return HandOver();
    if (dice < 63) return Receive();
    if (dice < 71) {
      notes().anchored |= Note("anchor", sites_->Anchor(site_));
    } else if (dice < 74) {
      Switch();
    } else if (dice < 82) {
      BackUp();
    } else if (dice < 95) {
      GoBack(/*disk=*/dice >= 87);
    } else {
      Lose(/*machine=*/dice >= 97);
    }
    return absl::OkStatus();
  }

  const std::vector<std::string>& lines() const { return lines_; }
  Tally tally;

 private:
  struct Sent {
    int to;
    Range range;
  };

  int Below(size_t count) { return static_cast<int>(random_() % count); }
  Notes& notes() { return notes_[site_]; }

  bool Note(const std::string& act, const absl::Status& status, const auto&... details) {
    lines_.push_back(absl::StrCat("site ", site_, ": ", act, details..., " -> ",
                                  status.ok() ? "OK" : status.message()));
    tally[act] += status.ok() ? 1 : 0;
    return status.ok();
  }

  // Returns whether it signed.
  absl::StatusOr<bool> Sign(bool lose_commit) {
    notes().sound &= !lose_commit;
    const absl::StatusOr<Signature> signature = sites_->Sign(site_, ++messages_, lose_commit);
    if (!Note("sign", signature.status(), lose_commit ? ", losing the commit" : "")) return false;
    if (notes().disabled) return Wrong("a disabled key signed");
    if (public_key_.empty()) public_key_ = signature->public_key;
    if (signature->public_key != public_key_) return Wrong("the sites have different public keys");
    if (!signature->leaf.has_value()) {
      notes().reached = std::max(notes().reached, notes().offered_until);
      if (++few_time_signatures_ > kSharedFewTimeLimit)
        return Wrong("reuse: a few-time key signed too often");
      return true;
    }
    const uint64_t leaf = *signature->leaf;
    notes().reached = std::max(notes().reached, leaf + 1);
    if (!signed_.insert(leaf).second) return Wrong("reuse: leaf ", leaf, " signed two messages");
    if (owners_[leaf] != site_)
      return Wrong("reuse: leaf ", leaf, " is site ", owners_[leaf], "'s");
    if (signature->top_leaf.has_value() &&
        top_leaves_.try_emplace(*signature->top_leaf, site_).first->second != site_) {
      return Wrong("reuse: two sites endorsed a tree with top leaf ", *signature->top_leaf);
    }
    return true;
  }

  absl::Status HandOver() {
    const int to = site_ == 0 ? 1 + Below(4) / 3 : (site_ + 1 + Below(2)) % kSites;
    const uint64_t leaves = 1 + Below(scheme_ == Scheme::kHss && site_ == 0 ? 140 : 5);
    const bool lose_commit = Below(8) == 0;
    notes().sound &= !lose_commit;
    const absl::StatusOr<Range> range = sites_->HandOver(site_, to, leaves, lose_commit);
    if (!Note("hand over", range.status(), " ", leaves, " to ", to,
              lose_commit ? ", losing the commit" : ""))
      return absl::OkStatus();
    if (range->end - range->first < leaves) return Wrong("a range is too short");
    for (uint64_t leaf = range->first; leaf < range->end; ++leaf) {
      if (signed_.contains(leaf) || std::exchange(owners_[leaf], to) != site_)
        return Wrong("reuse: leaf ", leaf, " was not this site's to give");
    }
    notes().reached = std::max(notes().reached, range->end);
    sent_.push_back({to, *range});
    return absl::OkStatus();
  }

  // Mostly at the site that it is for.
  absl::Status Receive() {
    if (sent_.empty()) return absl::OkStatus();
    const int package = std::max(Below(sent_.size()), Below(sent_.size()));
    const Sent& sent = sent_[package];
    if (Below(6) > 0) site_ = sent.to;
    // What `receive` asks. A TPM that knows the key would answer it too.
    if (notes().unmarked && !notes().anchored && sent.range.first < notes().reached) {
      return absl::OkStatus();
    }
    const bool lose_commit = Below(8) == 0;
    notes().sound &= !lose_commit;
    if (site_ == sent.to) notes().offered_until = std::max(notes().offered_until, sent.range.end);
    const bool is_new = sent.range.end > notes().received_until;
    const bool must_work = site_ == sent.to && site_ != 0 && notes().sound && is_new;
    if (!Note("receive", sites_->Receive(site_, package, lose_commit), " ", sent.range.first,
              " to ", sent.range.end - 1)) {
      return must_work ? Wrong("a sound site refused its package") : absl::OkStatus();
    }
    if (site_ != sent.to) return Wrong("reuse: a site took another's package");
    notes().unmarked = false;
    notes().received_until = std::max(notes().received_until, sent.range.end);
    if (!must_work || notes().disabled) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool signs, Sign(false));
    return signs ? absl::OkStatus() : Wrong("a new range does not sign");
  }

  void Switch() {
    const bool enable = notes().disabled || Below(2) == 0;
    if (Note(enable ? "enable" : "disable", sites_->SetEnabled(site_, enable)))
      notes().disabled = !enable;
  }

  void BackUp() {
    sites_->BackUp(site_);
    notes().unmarked_in_backup.push_back(notes().unmarked);
    Note("back up", absl::OkStatus(), " as ", notes().backups++);
  }

  void GoBack(bool disk) {
    const int backup = Below(notes().backups);
    notes().sound = false;
    notes().disabled &= !notes().unmarked;
    if (disk) notes().unmarked = notes().unmarked_in_backup[backup];
    notes().disabled &= !notes().unmarked;
    disk ? sites_->RestoreDisk(site_, backup) : sites_->RestoreDatabase(site_, backup);
    Note(disk ? "restore the disk" : "restore the database", absl::OkStatus(), " to ", backup);
  }

  // Nobody can tell which leaves a few-time key has used, so nobody vouches for one.
  void Lose(bool machine) {
    machine ? sites_->Rebuild(site_, Below(notes().backups)) : sites_->ReplaceTpm(site_);
    Note(machine ? "rebuild" : "replace the TPM", absl::OkStatus());
    notes().anchored = notes().sound = false;
    notes().disabled &= !machine;
    notes().unmarked |= machine;
    if (scheme_ == Scheme::kFewTime || Below(4) == 0) return;
    const uint64_t leaf = notes().reached + Below(3);
    if (notes().disabled && !Note("disable", sites_->SetEnabled(site_, false))) return;
    if (Note("vouch", sites_->Vouch(site_, leaf), " for ", leaf)) notes().unmarked = false;
  }

  absl::Status Confirm() {
    if (scheme_ == Scheme::kFewTime || notes().sound) return absl::OkStatus();
    if (notes().disabled && !Note("disable", sites_->SetEnabled(site_, false)))
      return absl::OkStatus();
    absl::Status confirmed = sites_->Confirm(site_, notes().reached);
    // The stores know of more.
    if (ReasonOf(confirmed) == Reason::kBadRequest)
      confirmed = sites_->Confirm(site_, std::nullopt);
    Note("confirm", confirmed, " at ", notes().reached);
    return absl::OkStatus();
  }

  std::mt19937_64 random_;
  const Scheme scheme_;
  const std::unique_ptr<Sites> sites_;
  int site_ = 0;  // Of the present step.
  std::array<Notes, kSites> notes_;
  std::vector<Sent> sent_;
  std::map<uint64_t, int> owners_, top_leaves_;  // A leaf is site 0's until it is handed over.
  std::set<uint64_t> signed_;
  std::string public_key_;
  uint64_t few_time_signatures_ = 0;
  int messages_ = 0;
  std::vector<std::string> lines_;
};

bool Search(uint64_t sequences, int length, std::string_view expect) {
  Tally tally;
  for (uint64_t seed = 1; seed <= sequences; ++seed) {
    Story story(seed);
    absl::Status verdict;
    for (int step = 0; step < length && verdict.ok(); ++step) verdict = story.Step();
    for (const auto& [act, count] : story.tally) tally[act] += count;
    if (verdict.ok() || !absl::StrContains(verdict.message(), expect)) continue;
    for (const std::string& line : story.lines()) std::cout << line << '\n';
    std::cout << "Sequence " << seed << " fails: " << verdict.message() << '\n';
    return !expect.empty();
  }
  for (const auto& [act, count] : tally) std::cout << count << " x " << act << '\n';
  std::cout << "No failure in " << sequences << " sequences.\n";
  return expect.empty() && tally["sign"] > 0 && tally["receive"] > 0 &&
         tally["restore the disk"] > 0;
}

}  // namespace

}  // namespace leafkeep::model

int main(int argc, char** argv) {
  uint64_t sequences = 1;
  int length = 60;
  std::string_view expect;
  for (int i = 1; i < argc; ++i) {
    std::string_view flag = argv[i];
    if (absl::ConsumePrefix(&flag, "--expect=")) {
      expect = flag;
    } else if (!(absl::ConsumePrefix(&flag, "--sequences=") &&
                 absl::SimpleAtoi(flag, &sequences)) &&
               !(absl::ConsumePrefix(&flag, "--length=") && absl::SimpleAtoi(flag, &length))) {
      return 2;
    }
  }
  return leafkeep::model::Search(sequences, length, expect) ? 0 : 1;
}
