// The stores of --dev: a private PostgreSQL, a file witness and a KEK, all in one folder.

#ifndef LEAFKEEP_SERVICE_DEV_DEV_STORES_H_
#define LEAFKEEP_SERVICE_DEV_DEV_STORES_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "service/dev/child.h"

namespace leafkeep {

class DevStores {
 public:
  // Makes what is missing and starts PostgreSQL. Refuses a folder that is in use. Call it on the
  // main thread, before there is another. It removes the PG* variables from the environment.
  static absl::StatusOr<std::unique_ptr<DevStores>> Start(const std::string& folder);
  ~DevStores();  // Stops PostgreSQL, as does any end of this process.

  const std::string& database() const { return database_; }
  std::string witness() const { return folder_ / "witness"; }
  std::string kek() const { return folder_ / "kek"; }

 private:
  explicit DevStores(std::filesystem::path folder);

  // The descriptor stays open as long as the object.
  absl::StatusOr<int> Open(const std::filesystem::path& path, int flags);
  absl::Status Lock();
  absl::Status MakeCluster();
  absl::Status RunInitdb(const std::filesystem::path& draft) const;
  absl::Status CopyCluster(const std::filesystem::path& draft) const;
  absl::Status StartServer();
  absl::StatusOr<Child> Run(std::vector<std::string> command) const;
  absl::Status Failure(std::string_view what) const;

  const std::filesystem::path folder_;
  const std::filesystem::path cluster_;
  std::filesystem::path programs_;
  RunAs run_as_;
  std::vector<int> descriptors_;
  int log_ = -1;
  int server_lock_ = -1;
  std::optional<Child> server_;
  std::string database_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_DEV_DEV_STORES_H_
