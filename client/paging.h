// Reading a list that the daemon gives a page at a time.

#ifndef LEAFKEEP_CLIENT_PAGING_H_
#define LEAFKEEP_CLIENT_PAGING_H_

#include <functional>

#include "absl/status/status.h"

namespace leafkeep::client {

// Calls `method`, such as &Client::ListKeys, until the last page, and shows each page to `visit`.
// Stops at the first error of either.
absl::Status ForEachPage(const auto& client, auto method, auto request, auto visit) {
  do {
    const auto page = std::invoke(method, client, request);
    if (!page.ok()) return page.status();
    if (absl::Status visited = visit(*page); !visited.ok()) return visited;
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_PAGING_H_
