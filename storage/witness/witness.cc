#include "storage/witness/witness.h"

#include <algorithm>
#include <filesystem>

namespace leafkeep {
namespace {

// As in host:5432/db, user@host/db, 10.0.0.5/db and db.example.org/db. A folder that exists is
// taken for what it is.
bool LooksLikeAnAddress(const std::string& place) {
  const std::string head = place.substr(0, place.find('/'));
  const bool dotted = !head.starts_with('.') && std::ranges::count(head, '.') >= 2;
  std::error_code ignored;
  return (dotted || head.find_first_of(":@") != std::string::npos) &&
         !std::filesystem::is_directory(place, ignored);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Witness>> NewWitness(const std::string& place,
                                                    absl::Duration stall_timeout) {
  if (place.starts_with("postgresql://") || place.starts_with("postgres://")) {
    return NewPostgresWitness(place, stall_timeout);
  }
  // A server's address must not silently become a folder that no other replica sees. The message
  // does not quote it, since it may hold a password.
  if (place.empty() || place.find('=') != std::string::npos ||
      place.find("://") != std::string::npos) {
    return Error(Reason::kBadRequest,
                 "give --witness a folder, or the postgresql:// URI of a second server.");
  }
  if (LooksLikeAnAddress(place)) {
    return Error(Reason::kBadRequest,
                 "--witness looks like a server's address. Write postgresql://HOST:PORT/NAME for "
                 "a server, or start a folder's name with ./ or /.");
  }
  return NewFileWitness(place, stall_timeout);
}

}  // namespace leafkeep
