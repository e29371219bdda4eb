#include "tests/model/steps.h"

#include <array>
#include <bit>
#include <map>
#include <optional>
#include <random>
#include <utility>

namespace leafkeep::model {
namespace {

struct Kind {
  std::string_view name;
  int weight;
  bool always = false;  // Without these, little can happen.
};

// In the order of Act.
constexpr auto kKinds = std::to_array<Kind>({
    {"create", 3},
    {"import", 4},
    {"import wrongly", 2},
    {"rotate", 2},
    {"generate", 8, true},
    {"sign", 16, true},
    {"retry", 2},
    {"lose a commit", 2},
    {"advance", 2},
    {"advance past the old signer", 3},
#define LK_KIND(name, ...) {__VA_ARGS__},
    LK_VERSION_CALLS(LK_KIND){"lower the limit", 1},
    {"sweep", 5},
    {"crash", 3},
    {"prune", 1},
    {"rewrap", 1},
    {"back up", 4, true},
    {"restore", 6},
    {"fork", 2},
    {"rejoin", 2},
    {"lose the witness", 2},
    {"roll back the witness", 2},
    {"reseed", 3},
    {"move the witness", 2},
    {"restore both stores", 3},
    {"clone both stores", 2},
    {"restart the database", 3},
    {"restart the witness", 3},
    {"confirm", 6, true},
    {"change the policy", 3},
    {"approve", 10},
    {"deny", 2},
    {"withdraw", 2},
    {"repeat a refused call", 12},
});
static_assert(kKinds.size() == kActs);

// A call goes through only if it is asked for, approved and repeated, which chance seldom does.
std::optional<Act> Steer(int index, Act previous, int die) {
  if (index <= 2) return index == 1 ? Act::kGenerate : Act::kGuard;
  if (previous >= Act::kSign && previous <= Act::kLowerLimit && die < 3) return Act::kApprove;
  if (previous == Act::kConfirm && die < 3) return Act::kApprove;
  if (previous == Act::kApprove && die < 3) return die == 0 ? Act::kBackUp : Act::kRepeat;
  if ((previous == Act::kBackUp || previous == Act::kRestore) && die < 2) return Act::kRepeat;
  return std::nullopt;
}

// The longest faults lose an import, or take it back to before its generation, more than once. They
// meet only where little else happens.
Steps DrawStepsOfOneSecret(std::mt19937_64& random, int count) {
  using enum Act;
  constexpr std::array kDeck = {
      kImport, kImport,  kGenerate,        kGenerate,        kSign,
      kSign,   kBackUp,  kRestore,         kRestore,         kSweep,
      kCrash,  kConfirm, kRollBackWitness, kRollBackWitness, kMoveWitness};
  static const std::map<Act, Act> kOftenNext = {
      {kImport, kBackUp}, {kGenerate, kSign}, {kRestore, kSweep}, {kRollBackWitness, kCrash}};
  Steps steps = {{kBackUp}, {kImport}};
  while (std::ssize(steps) < count) {
    Act act = kDeck[random() % kDeck.size()];
    if (const auto next = kOftenNext.find(steps.back().act);
        next != kOftenNext.end() && random() % 2 == 0)
      act = next->second;
    const auto early_backup = static_cast<uint8_t>(std::popcount(random() % 4));
    steps.push_back({.act = act, .which = act == kImport ? uint8_t{0} : early_backup});
  }
  return steps;
}

// Each sequence leaves out about half of the acts, so that the rest meet more often.
Steps DrawActs(uint64_t seed, std::mt19937_64& random, int count) {
  const bool guarded = seed % 3 == 2;
  if (!guarded && seed % 5 == 0) return DrawStepsOfOneSecret(random, count);
  std::vector<Act> deck;
  for (int act = 0; act < kActs; ++act) {
    const bool on_approvals = static_cast<Act>(act) >= Act::kGuard;
    if (on_approvals ? !guarded : !kKinds[act].always && random() % 2 == 0) continue;
    deck.insert(deck.end(), kKinds[act].weight, static_cast<Act>(act));
  }
  const auto below = [&](int bound) { return static_cast<uint8_t>(random() % bound); };
  constexpr std::array kFirst = {Act::kCreate, Act::kImport, Act::kImport, Act::kImportWrongly};
  Steps steps;
  for (int i = 0; i < count; ++i) {
    Act act = i == 0 ? kFirst[below(4)] : deck[random() % deck.size()];
    if (i > 0 && steps.back().act < Act::kGenerate && below(2) == 0) act = Act::kGenerate;
    if (i > 0 && steps.back().act >= Act::kReseed && steps.back().act <= Act::kRestoreBoth &&
        below(3) == 0) {
      act = Act::kConfirm;
    }
    if (guarded && i > 0) act = Steer(i, steps.back().act, below(4)).value_or(act);
    steps.push_back({act, below(2), static_cast<uint8_t>(below(6) == 0), below(12), below(120)});
  }
  return steps;
}

}  // namespace

std::string_view NameOf(Act act) { return kKinds[static_cast<size_t>(act)].name; }

Steps DrawSteps(uint64_t seed, int count) {
  std::mt19937_64 random(seed);
  Steps steps = DrawActs(seed, random, count);
  // Two sequences in seven have crashes, so that the others get further.
  for (Step& step : steps) {
    if (seed % 7 < 2 && random() % 3 == 0) step.crash = 1 + std::countr_zero(random());
  }
  return steps;
}

Steps Shrink(Steps steps, absl::FunctionRef<bool(const Steps&)> fails) {
  const auto accept = [&](Steps candidate) {
    if (!fails(candidate)) return false;
    steps = std::move(candidate);
    return true;
  };
  for (bool shorter = true; shorter;) {
    shorter = false;
    for (size_t run = std::max<size_t>(steps.size() / 2, 1); run > 0; run /= 2) {
      for (size_t end = steps.size(); end >= run; end = std::min(end - run, steps.size())) {
        Steps candidate = steps;
        candidate.erase(candidate.begin() + static_cast<int>(end - run),
                        candidate.begin() + static_cast<int>(end));
        shorter |= accept(std::move(candidate));
      }
    }
    for (size_t i = 0; i < steps.size(); ++i) {
      for (const auto field : {&Step::replica, &Step::key, &Step::which, &Step::crash}) {
        Steps candidate = steps;
        if (std::exchange(candidate[i].*field, 0) != 0) shorter |= accept(std::move(candidate));
      }
    }
  }
  return steps;
}

}  // namespace leafkeep::model
