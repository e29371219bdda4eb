#include "cli/speed/speed.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <deque>
#include <random>

#include "cli/shell/console.h"
#include "cli/shell/json.h"
#include "core/signer.h"

namespace leafkeep::cli {
namespace {

// Budgets are in elapsed seconds, so that the command ends in time on a busy machine. Results are
// in this thread's CPU time, so that they hold there too.
constexpr double kMaxKeygenSeconds = 1.6;
constexpr double kRepeatKeygenSeconds = 0.5;
constexpr double kSignSeconds = 0.7;
constexpr double kVerifySeconds = 0.4;
constexpr size_t kKeptSignatures = 256;

double ReadClock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}
double Elapsed() { return ReadClock(CLOCK_MONOTONIC); }
double CpuTime() { return ReadClock(CLOCK_THREAD_CPUTIME_ID); }

struct Timing {
  double seconds = 0;  // The mean.
  uint64_t runs = 0;
};

// Runs `work` at least once.
Timing Repeat(double budget, absl::FunctionRef<void(uint64_t run)> work) {
  const double deadline = Elapsed() + budget;
  const double start = CpuTime();
  uint64_t runs = 0;
  do {
    work(runs++);
  } while (Elapsed() < deadline);
  return {(CpuTime() - start) / static_cast<double>(runs), runs};
}

// A signer with the first tree of each layer: what a key needs before it can sign.
//
// A tree too tall for the budget gets only its first jobs, and zeros for the other subtrees. That
// is still a Merkle tree, in which the leaves that were built sign and verify at the true cost.
class SampleKey {
 public:
  SampleKey(const Algorithm& algorithm, View secret)
      : signer_(algorithm.NewSigner(Secret(secret)).value()),
        may_sample_(algorithm.info().family->usage == Usage::kStateful),
        trees_(signer_->layers()) {
    const int top = signer_->layers() - 1;
    const double deadline = Elapsed() + kMaxKeygenSeconds;
    for (int layer = top; layer >= 0; --layer) {
      EndorsedTree& built =
          kept_.emplace_back(Build(layer, (deadline - Elapsed()) / (layer + 1)), Bytes());
      if (layer < top) {
        built.endorsement =
            signer_->Endorse({layer, 0}, built.tree.root(), trees_[layer + 1]->tree);
      }
      trees_[layer] = &built;
    }
    public_key_ = signer_->PublicKey(trees_[top]->tree);
  }

  View public_key() const { return public_key_; }
  double seconds_left_out() const { return seconds_left_out_; }

  // Successive runs use leaves that lie far apart.
  Bytes Sign(uint64_t run, View message) const {
    constexpr uint64_t kLargePrime = 2654435761;
    return signer_->Sign(public_key_, may_sample_ ? run * kLargePrime % leaves_ : 0, trees_,
                         message);
  }

 private:
  Tree Build(int layer, double budget) {
    const double deadline = Elapsed() + budget;
    const auto run = [&](size_t count, absl::FunctionRef<void(size_t)> job) {
      const double start = CpuTime();
      size_t done = 0;
      do {
        job(done++);
      } while (done < count && !(may_sample_ && Elapsed() > deadline));
      seconds_left_out_ +=
          (CpuTime() - start) / static_cast<double>(done) * static_cast<double>(count - done);
      leaves_ = signer_->ShapeOf(layer).NodesAt(0) / count * done;  // Layer 0 comes last.
      return absl::OkStatus();
    };
    return signer_->BuildTree({layer, 0}, run).value();
  }

  std::unique_ptr<Signer> signer_;
  bool may_sample_;
  std::deque<EndorsedTree> kept_;
  std::vector<const EndorsedTree*> trees_;
  Bytes public_key_;
  uint64_t leaves_ = 0;
  double seconds_left_out_ = 0;
};

struct Timings {
  Timing keygen, sign, verify;
  bool keygen_estimated = false;
};

std::array<uint8_t, 32> MessageFor(uint64_t run) {
  std::array<uint8_t, 32> message{};
  StoreBe(run, message);
  return message;
}

absl::StatusOr<Timings> Measure(const Algorithm& algorithm) {
  std::mt19937 random(std::random_device{}());
  Bytes secret(algorithm.info().secret_size);
  std::optional<SampleKey> key;
  double seconds_left_out = 0;
  Timings timings;
  timings.keygen = Repeat(kRepeatKeygenSeconds, [&](uint64_t /*run*/) {
    std::ranges::generate(secret, std::ref(random));
    seconds_left_out += key.emplace(algorithm, secret).seconds_left_out();
  });
  timings.keygen.seconds += seconds_left_out / static_cast<double>(timings.keygen.runs);
  timings.keygen_estimated = seconds_left_out > 0;

  // The first signature may fill tables, which a daemon does only once.
  std::vector<Bytes> signatures = {key->Sign(0, MessageFor(0))};
  timings.sign = Repeat(kSignSeconds, [&](uint64_t run) {
    Bytes signature = key->Sign(run + 1, MessageFor(run + 1));
    if (signatures.size() < kKeptSignatures) signatures.push_back(std::move(signature));
  });

  bool all_valid = true;
  timings.verify = Repeat(kVerifySeconds, [&](uint64_t run) {
    const size_t i = run % signatures.size();
    all_valid &= algorithm.Verify(key->public_key(), MessageFor(i), signatures[i]);
  });
  if (!all_valid) {
    return Error(Reason::kSelfCheckFailed, "a signature made on this machine did not verify.");
  }
  return timings;
}

class SpeedCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--algorithm", &name_, "See `leafkeep algorithms`").Shown("NAME").Required();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Algorithm* algorithm, session.registry().Find(name_));
    ASSIGN_OR_RETURN(const Timings timings, Measure(*algorithm));
    const AlgorithmInfo& info = algorithm->info();
    if (session.json()) {
      const auto micros = [](Timing timing) { return std::round(timing.seconds * 1e8) / 100; };
      PrintJson({{"algorithm", info.name},
                 {"kernel", info.kernel},
                 {"keygen_us", micros(timings.keygen)},
                 {"sign_us", micros(timings.sign)},
                 {"verify_us", micros(timings.verify)},
                 {"keygen_estimated", timings.keygen_estimated}});
      return Exit::kDone;
    }
    const auto row = [](const char* work, Timing timing, bool estimated = false) {
      return std::vector<std::string>{
          work, FormatSeconds(timing.seconds),
          estimated ? "estimated from part of the tree" : FormatCount(timing.runs, "run")};
    };
    Print(info.name, " on ", info.kernel, ": mean CPU time on one thread, 32-byte messages");
    PrintTable({row("Key generation", timings.keygen, timings.keygen_estimated),
                row("Sign", timings.sign), row("Verify", timings.verify)});
    return Exit::kDone;
  }

 private:
  std::string name_;
};

}  // namespace

void AddSpeedCommand(Group& program) {
  program.AddCommand("speed", std::make_unique<SpeedCommand>(),
                     "Time an algorithm on this machine, without the daemon",
                     {"leafkeep speed --algorithm XMSS-SHA2_10_256",
                      "leafkeep speed --algorithm K2SN-MSS_10 --cpu portable --json"});
}

}  // namespace leafkeep::cli
