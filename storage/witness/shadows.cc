#include "storage/witness/shadows.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace leafkeep {
namespace {

namespace fs = std::filesystem;

// The systemd unit's runtime directory. RemoveIPC empties the other whenever the unit stops.
constexpr const char* kRuntimeFolder = "/run/leafkeep";
constexpr const char* kSharedMemory = "/dev/shm";
constexpr std::string_view kNamePrefix = "leafkeep-";

std::string NameFor(WitnessId witness) {
  return absl::StrCat(kNamePrefix, absl::Hex(witness, absl::kZeroPad16));
}

bool IsInMemory(const char* path) {
  struct statfs info{};
  return statfs(path, &info) == 0 && (info.f_type == TMPFS_MAGIC || info.f_type == RAMFS_MAGIC);
}

std::optional<uid_t> OwnerOf(const char* path) {
  struct stat info{};
  return stat(path, &info) == 0 ? std::optional(info.st_uid) : std::nullopt;
}

absl::Status LastError(std::string_view action, const std::string& path) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", action, " ", path));
}

// What root makes, as in a command run with sudo, must serve the daemon too.
absl::Status GiveToOwner(const ShadowPlace& place, const std::string& path) {
  if (geteuid() == place.owner || lchown(path.c_str(), place.owner, static_cast<gid_t>(-1)) == 0) {
    return absl::OkStatus();
  }
  return LastError("hand over", path);
}

absl::Status CheckUser(const ShadowPlace& place) {
  if (geteuid() == place.owner || geteuid() == 0) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat("user ", place.owner, " keeps its marks in ",
                                                  place.path, " too, so run this as that user"));
}

absl::Status MakeShadows(const ShadowPlace& place) {
  if (absl::Status found = CheckShadows(place); !absl::IsNotFound(found)) return found;
  if (mkdir(place.path.c_str(), S_IRWXU) == 0) {
    RETURN_IF_ERROR(GiveToOwner(place, place.path));
  } else if (errno != EEXIST) {
    return absl::FailedPreconditionError(absl::StrCat(LastError("make", place.path).message(),
                                                      ". A folder as the witness needs a tmpfs at ",
                                                      kSharedMemory, " or ", kRuntimeFolder));
  }
  return CheckShadows(place);
}

}  // namespace

// The name stays when a reseed changes the id, so every copy of the folder comes to the same one.
ShadowPlace ChooseShadows(const ShadowPlace& recorded, WitnessId witness,
                          const std::string& folder) {
  if (access(recorded.path.c_str(), F_OK) == 0 || errno != ENOENT) return recorded;
  const uid_t owner = geteuid() == 0 ? OwnerOf(folder.c_str()).value_or(0) : geteuid();
  const bool managed = OwnerOf(kRuntimeFolder) == owner && IsInMemory(kRuntimeFolder);
  const fs::path name =
      recorded.path.empty() ? fs::path(NameFor(witness)) : fs::path(recorded.path).filename();
  return {fs::path(managed ? kRuntimeFolder : kSharedMemory) / name, owner};
}

// Each process locks the one byte of the folder whose offset is the number of its tmpfs.
absl::StatusOr<File> ClaimForShadows(const ShadowPlace& place, const std::string& folder) {
  RETURN_IF_ERROR(MakeShadows(place));
  struct stat info{};
  if (stat(place.path.c_str(), &info) != 0) return LastError("find", place.path);
  const auto ours = static_cast<off_t>(info.st_dev) + 1;
  ASSIGN_OR_RETURN(File claim, File::Open(folder, O_RDONLY | O_DIRECTORY));
  struct flock own{.l_type = F_RDLCK, .l_start = ours, .l_len = 1};
  struct flock below{.l_type = F_WRLCK, .l_start = 0, .l_len = ours};
  struct flock above{.l_type = F_WRLCK, .l_start = ours + 1, .l_len = 0};
  const int descriptor = claim.descriptor().get();
  if (fcntl(descriptor, F_OFD_SETLK, &own) != 0 || fcntl(descriptor, F_OFD_GETLK, &below) != 0 ||
      fcntl(descriptor, F_OFD_GETLK, &above) != 0) {
    return LastError("lock", folder);
  }
  if (below.l_type == F_UNLCK && above.l_type == F_UNLCK) return claim;
  return absl::FailedPreconditionError(absl::StrCat(
      "another leafkeepd is using ", folder, " and does not share ", place.path,
      " with this one, as in another container. Run this beside that one, or stop that first"));
}

absl::Status CheckShadows(const ShadowPlace& place) {
  RETURN_IF_ERROR(CheckUser(place));
  struct stat info{};
  if (lstat(place.path.c_str(), &info) != 0) return LastError("find", place.path);
  if (S_ISDIR(info.st_mode) && info.st_uid == place.owner &&
      (info.st_mode & (S_IRWXG | S_IRWXO)) == 0 && IsInMemory(place.path.c_str())) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      absl::StrCat(place.path, " must be a folder on a tmpfs that only user ", place.owner,
                   " may open. Mount a tmpfs on its parent, or delete it"));
}

absl::StatusOr<File> OpenShadow(const ShadowPlace& place, std::string_view name, int flags) {
  const bool creates = (flags & O_CREAT) != 0;
  RETURN_IF_ERROR(creates ? MakeShadows(place) : CheckShadows(place));
  const std::string path = absl::StrCat(place.path, "/", name);
  ASSIGN_OR_RETURN(File file, File::Open(path, flags | O_NOFOLLOW));
  if (creates) RETURN_IF_ERROR(GiveToOwner(place, path));
  return file;
}

absl::Status NameWitnesses(const ShadowPlace& place, const WitnessIds& witnesses) {
  for (const WitnessId witness : witnesses) {
    RETURN_IF_ERROR(OpenShadow(place, NameFor(witness), O_RDONLY | O_CREAT).status());
  }
  return absl::OkStatus();
}

std::vector<ShadowPlace> FindShadows(const WitnessIds& witnesses) {
  std::vector<ShadowPlace> places;
  for (const fs::path parent : {kRuntimeFolder, kSharedMemory}) {
    for (const std::string& name : ListFolder(parent).value_or(std::vector<std::string>())) {
      if (!name.starts_with(kNamePrefix)) continue;
      const fs::path path = parent / name;
      const auto is_named = [&](WitnessId witness) {
        return access((path / NameFor(witness)).c_str(), F_OK) == 0;
      };
      if (std::ranges::none_of(witnesses, is_named)) continue;
      const ShadowPlace place{path, OwnerOf(path.c_str()).value_or(0)};
      if (CheckShadows(place).ok()) places.push_back(place);
    }
  }
  return places;
}

}  // namespace leafkeep
