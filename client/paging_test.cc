#include "client/paging.h"

#include <gtest/gtest.h>

#include <string>

#include "absl/status/statusor.h"
#include "leafkeep/v1/key_service.pb.h"

namespace leafkeep::client {
namespace {

// Its pages have the tokens "", "x" and "xx".
struct ThreePages {
  absl::StatusOr<v1::ListKeysResponse> List(const v1::ListKeysRequest& request) const {
    if (request.page_token() == failing) return absl::UnavailableError("down");
    v1::ListKeysResponse page;
    page.add_keys()->set_name(request.page_token() + ".");
    if (request.page_token() != "xx") page.set_next_page_token(request.page_token() + "x");
    return page;
  }

  std::string failing = "none";
};

std::string Seen(const ThreePages& pages, const std::string& unwanted = "") {
  std::string seen;
  const absl::Status status =
      ForEachPage(pages, &ThreePages::List, v1::ListKeysRequest(), [&](const auto& page) {
        seen += page.keys(0).name();
        return page.keys(0).name() == unwanted ? absl::AbortedError("unwanted") : absl::OkStatus();
      });
  return seen + std::string(status.message());
}

TEST(Paging, VisitsEachPageUpToTheFirstError) {
  EXPECT_EQ(Seen({}), ".x.xx.");
  EXPECT_EQ(Seen({.failing = "xx"}), ".x.down");
  EXPECT_EQ(Seen({}, "x."), ".x.unwanted");
}

}  // namespace
}  // namespace leafkeep::client
