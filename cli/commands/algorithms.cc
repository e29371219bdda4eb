// leafkeep algorithms

#include <algorithm>
#include <bit>
#include <span>

#include "absl/strings/match.h"
#include "cli/commands/commands.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"
#include "leafkeep/v1/signing_service.pb.h"
#include "proto/algorithm_message.h"

namespace leafkeep::cli {
namespace {

using Sets = std::span<const Algorithm* const>;

std::string StatusOf(const Family& family) { return family.standard ? "standard" : "research"; }

std::string_view UsageOf(const Family& family) {
  if (family.usage == Usage::kStateful) return "stateful";
  return family.usage == Usage::kFewTime ? "few-time" : "stateless";
}

std::string CapacityOf(const AlgorithmInfo& info) {
  if (info.family->usage == Usage::kStateless) return "no limit";
  if (info.capacity > (1 << 25) && std::has_single_bit(info.capacity)) {
    return absl::StrCat("2^", std::countr_zero(info.capacity));
  }
  return FormatNumber(info.capacity);
}

void PrintFamily(Sets sets, bool each_set) {
  const Family& family = *sets[0]->info().family;
  Print(family.name, ": ", StatusOf(family), ", ", UsageOf(family), ", ",
        FormatCount(sets.size(), "set"));
  Print(Wrap(family.note, 2));
  if (!each_set) {
    const auto size_of = [](const Algorithm* set) { return set->info().signature_size; };
    const auto [smallest, largest] = std::ranges::minmax(sets, {}, size_of);
    Print("  Sets:       ", sets.front()->info().name, " to ", sets.back()->info().name);
    Print("  Signatures: ", FormatNumber(size_of(smallest)),
          size_of(smallest) == size_of(largest) ? "" : " to " + FormatNumber(size_of(largest)),
          " bytes");
    return;
  }
  std::vector<std::vector<std::string>> rows = {
      {"", "NAME", "PUBLIC KEY", "SIGNATURE", "CAPACITY", "STATUS"}};
  for (const Algorithm* set : sets) {
    const AlgorithmInfo& info = set->info();
    rows.push_back({"", info.name, FormatNumber(info.public_key_size) + " B",
                    FormatNumber(info.signature_size) + " B", CapacityOf(info), StatusOf(family)});
  }
  Print();
  PrintTable(rows);
}

class AlgorithmsCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("FILTER", &filter_, "List the sets whose names contain this");
    parser.AddFlag("--all", &all_, "List every set");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    std::vector<const Algorithm*> sets = session.registry().All();
    std::erase_if(sets, [&](const Algorithm* set) {
      return !absl::StrContainsIgnoreCase(set->info().name, filter_);
    });
    if (sets.empty()) {  // A set that is not listed, or a slip that gets the nearest names.
      ASSIGN_OR_RETURN(sets.emplace_back(), session.registry().Find(filter_));
    }
    if (session.json()) {
      v1::ListAlgorithmsResponse response;
      for (const Algorithm* set : sets) Fill(set->info(), *response.add_algorithms());
      Print(JsonText(response));
      return Exit::kDone;
    }

    const bool each_set = all_ || !filter_.empty();
    for (auto first = sets.begin(); first != sets.end();) {
      const auto end = std::find_if(first, sets.end(), [&](const Algorithm* set) {
        return set->info().family != (*first)->info().family;
      });
      if (first != sets.begin()) Print();
      PrintFamily({first, end}, each_set);
      first = end;
    }
    if (!each_set) {
      Print("\nFor the ", sets.size(), " sets, add --all or part of a name: `leafkeep algorithms ",
            "xmss-sha2`.");
    }
    return Exit::kDone;
  }

 private:
  std::string filter_;
  bool all_ = false;
};

}  // namespace

void AddAlgorithmsCommand(Group& program) {
  program.AddCommand(
      "algorithms", std::make_unique<AlgorithmsCommand>(),
      "List the signature schemes and their parameter sets",
      {"leafkeep algorithms", "leafkeep algorithms lms-sha256_m32", "leafkeep algorithms --json"});
}

}  // namespace leafkeep::cli
