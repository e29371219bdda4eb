#include "service/http/page_server.h"

#include <atomic>
#include <utility>

#include "base/worker_pool.h"

namespace leafkeep {
namespace {

// Of those that wait to be drawn or read. It leaves most connections to the probes.
constexpr size_t kMostScrapes = 64;

HttpAnswer AnswerOf(Page page) {
  return {page.status,
          {{"Content-Type", page.content_type},
           {"Allow", "GET, HEAD"},
           {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"}},
          std::move(page.body)};
}

// A flood of scrapes gets one core and one copy of the catalog, and no probe waits behind it.
struct Studio {
  const Pages& pages;
  std::atomic<size_t> scrapes = 0;
  WorkerPool thread{"lk-pages", 1};
};

class Scrape final : public HttpCall {
 public:
  Scrape(Studio& studio, const HttpHead& head) : studio_(studio), head_(head) { ++studio_.scrapes; }
  ~Scrape() override { --studio_.scrapes; }

  void Start(bool /*whole*/, Done done) override {
    studio_.thread.Submit([this, done = std::move(done)]() mutable {
      page_ = studio_.pages.Get(head_.path);
      std::move(done)();
    });
  }
  HttpAnswer TakeAnswer() override { return AnswerOf(std::move(page_)); }

 private:
  Studio& studio_;
  const HttpHead& head_;
  Page page_{};
};

std::unique_ptr<HttpCall> Show(Studio& studio, const HttpHead& head) {
  const auto at_once = [](Page page) { return AnsweredWith(AnswerOf(std::move(page))); };
  if (head.flaw != 0) return at_once({head.flaw, "The request is too long, late or not HTTP.\n"});
  if (head.method != "GET" && head.method != "HEAD")
    return at_once({405, "This port is read-only.\n"});
  if (!Pages::ShowsKeys(head.path)) return at_once(studio.pages.Get(head.path));
  if (studio.scrapes >= kMostScrapes) return at_once({503, "Too many scrapes are under way.\n"});
  return std::make_unique<Scrape>(studio, head);
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> StartPageServer(const Pages& pages,
                                                            const Address& address) {
  return HttpServer::Start(
      {address, "--metrics-listen", /*tls=*/nullptr, kPageConnections, /*threads=*/1},
      [studio = std::make_shared<Studio>(pages)](const HttpHead& head) {
        return Show(*studio, head);
      });
}

}  // namespace leafkeep
