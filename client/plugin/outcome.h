// A value or a failure. absl::StatusOr would need Abseil's shared libraries.

#ifndef LEAFKEEP_CLIENT_PLUGIN_OUTCOME_H_
#define LEAFKEEP_CLIENT_PLUGIN_OUTCOME_H_

#include <string>
#include <utility>
#include <variant>

namespace leafkeep::plugin {

struct Failure {
  std::string reason;  // The daemon's, such as KEY_EXHAUSTED, or else the name of a status code.
  std::string message;
};

template <typename T>
class [[nodiscard]] Outcome {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Outcome(T value) : state_(std::move(value)) {}
  Outcome(Failure failure) : state_(std::move(failure)) {}
  // NOLINTEND(google-explicit-constructor)

  bool ok() const { return state_.index() == 0; }
  T& operator*() { return std::get<T>(state_); }
  T* operator->() { return &**this; }
  const Failure& failure() const { return std::get<Failure>(state_); }

 private:
  std::variant<T, Failure> state_;
};

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_OUTCOME_H_
