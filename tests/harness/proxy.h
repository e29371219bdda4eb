// A relay between a test's own programs that loses or delays traffic on demand.

#ifndef LEAFKEEP_TESTS_HARNESS_PROXY_H_
#define LEAFKEEP_TESTS_HARNESS_PROXY_H_

#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "tests/harness/process.h"

namespace leafkeep::harness {

// Thread-safe.
class Proxy {
 public:
  enum Action : uint8_t {
    kDropRequest,  // Cut the connection before the server gets the request.
    kDropReply,    // Cut it when the server answers.
    kHoldRequest,  // Keep the request until Release.
    kHoldRest,     // Pass the request up to its last word, and keep the rest until Release.
    kHoldReply,    // Keep the answer until Release.
  };

  // For a target "127.0.0.1:PORT" it listens on a free port. For the folder of a PostgreSQL socket
  // it listens in a folder of its own. address() is of the same kind.
  explicit Proxy(const std::string& target);
  ~Proxy();

  const std::string& address() const { return address_; }

  void Cut();      // Ends the connections that are open.
  void Refuse();   // Does that, and ends new ones too until Release.
  void Hold();     // Lets nothing through until Release.
  void Release();  // Also disarms the trap.
  // Sends new connections to another target of the same kind, and ends the old ones.
  void Retarget(const std::string& target);

  // Acts once, on the first connection whose client sends each of `words` in turn.
  void Trap(Action action, Strings words);
  [[nodiscard]] bool WaitForTrap();
  // Flips one bit of these bytes, the next time that they pass in either direction.
  void Damage(std::string bytes);

 private:
  struct Link;
  using Lock = std::unique_lock<std::mutex>;

  void Accept();
  void Relay(Link& link, bool is_request);
  // Waits out any hold, and says whether the bytes may pass. Removes those that it sent ahead.
  bool Admit(Link& link, bool is_request, std::string& bytes);

  TempDir folder_;
  std::string address_;
  int listener_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string target_;
  std::list<Link> links_;
  bool refusing_ = false;
  bool holding_ = false;
  Action action_ = kDropRequest;
  Strings words_;  // Empty while no trap is set.
  bool sprung_ = false;
  std::string to_damage_;

  std::thread acceptor_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_PROXY_H_
