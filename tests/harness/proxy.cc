#include "tests/harness/proxy.h"

#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "tests/harness/sockets.h"

namespace leafkeep::harness {
namespace {

std::string SocketOf(const std::string& address) {
  return address.starts_with('/') ? address + "/.s.PGSQL.5432" : address;
}

}  // namespace

struct Proxy::Link {
  ~Link() {
    for (std::thread& relay : relays) relay.join();
    close(client);
    close(server);
  }
  void Cut() {
    cut = true;
    shutdown(client, SHUT_RDWR);
    shutdown(server, SHUT_RDWR);
  }

  int client = -1;
  int server = -1;
  std::thread relays[2];
  std::atomic<int> relays_done = 0;
  size_t words_seen = 0;
  bool reply_trapped = false;
  bool held = false;
  bool cut = false;
};

Proxy::Proxy(const std::string& target)
    : address_(target.starts_with('/') ? folder_.path() : "127.0.0.1:0"), target_(target) {
  std::string socket = SocketOf(address_);
  listener_ = Listen(socket);
  if (!socket.starts_with('/')) address_ = socket;
  acceptor_ = std::thread(&Proxy::Accept, this);
}

Proxy::~Proxy() {
  Refuse();
  shutdown(listener_, SHUT_RDWR);
  acceptor_.join();
  links_.clear();
  close(listener_);
}

void Proxy::Cut() {
  const Lock lock(mutex_);
  for (Link& link : links_) link.Cut();
  changed_.notify_all();
}

void Proxy::Refuse() {
  Lock lock(mutex_);
  refusing_ = true;
  lock.unlock();
  Cut();
}

void Proxy::Hold() {
  const Lock lock(mutex_);
  holding_ = true;
}

void Proxy::Release() {
  const Lock lock(mutex_);
  refusing_ = holding_ = false;
  words_.clear();
  for (Link& link : links_) link.held = link.reply_trapped = false;
  changed_.notify_all();
}

void Proxy::Retarget(const std::string& target) {
  Lock lock(mutex_);
  target_ = target;
  lock.unlock();
  Cut();
}

void Proxy::Trap(Action action, Strings words) {
  const Lock lock(mutex_);
  action_ = action;
  words_ = std::move(words);
  sprung_ = false;
  for (Link& link : links_) link.words_seen = 0;
}

bool Proxy::WaitForTrap() {
  Lock lock(mutex_);
  return changed_.wait_for(lock, absl::ToChronoSeconds(kPatience), [&] { return sprung_; });
}

void Proxy::Accept() {
  for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    const Lock lock(mutex_);
    links_.remove_if([](const Link& link) { return link.relays_done == 2; });
    const int server = refusing_ ? -1 : Connect(SocketOf(target_));
    if (server < 0) {
      close(client);
      continue;
    }
    Link& link = links_.emplace_back();
    link.client = client;
    link.server = server;
    for (const bool is_request : {false, true}) {
      link.relays[is_request] = std::thread(&Proxy::Relay, this, std::ref(link), is_request);
    }
  }
}

void Proxy::Relay(Link& link, bool is_request) {
  const int from = is_request ? link.client : link.server;
  const int to = is_request ? link.server : link.client;
  for (std::string bytes; !(bytes = Receive(from)).empty();) {
    if (!Admit(link, is_request, bytes) || !SendAll(to, bytes)) break;
  }
  shutdown(to, SHUT_WR);
  shutdown(from, SHUT_RD);
  ++link.relays_done;
}

void Proxy::Damage(std::string bytes) {
  const Lock lock(mutex_);
  to_damage_ = std::move(bytes);
}

bool Proxy::Admit(Link& link, bool is_request, std::string& bytes) {
  Lock lock(mutex_);
  if (const size_t at = bytes.find(to_damage_); !to_damage_.empty() && at != std::string::npos) {
    bytes[at] ^= 1;
    to_damage_.clear();
  }
  bool springs = !is_request && std::exchange(link.reply_trapped, false);
  for (size_t from = 0; is_request && !words_.empty();) {
    const size_t at = bytes.find(words_[link.words_seen], from);
    if (at == std::string::npos) break;
    from = at + words_[link.words_seen].size();
    if (++link.words_seen < words_.size()) continue;
    words_.clear();
    link.reply_trapped = action_ == kDropReply || action_ == kHoldReply;
    springs = !link.reply_trapped;
    if (action_ == kHoldRest) {
      if (!SendAll(link.server, bytes.substr(0, at))) return false;
      bytes.erase(0, at);
    }
  }
  if (springs) {
    if (action_ == kDropRequest || action_ == kDropReply) link.Cut();
    sprung_ = link.held = true;
    changed_.notify_all();
  }
  changed_.wait(lock, [&] { return link.cut || !(holding_ || link.held); });
  return !link.cut;
}

}  // namespace leafkeep::harness
