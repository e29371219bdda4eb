#include "client/pkcs11/state.h"

#include <utility>

namespace leafkeep::pkcs11 {

State* state = nullptr;

ck_object_handle_t State::HandleOf(std::shared_ptr<const Object> object) {
  const std::string reference = object->key().Reference();
  for (auto [known, end] = handles.equal_range(reference); known != end; ++known) {
    if (*ObjectOf(known->second) == *object) return known->second;
  }
  objects.push_back(std::move(object));
  return handles.emplace(reference, objects.size())->second;
}

}  // namespace leafkeep::pkcs11
