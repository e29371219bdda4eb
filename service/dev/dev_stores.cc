#include "service/dev/dev_stores.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

namespace leafkeep {
namespace {

namespace fs = std::filesystem;

constexpr absl::Duration kPatience = absl::Minutes(2);
constexpr size_t kLogLinesShown = 4;
// From the programs' folder. The image has it in place of initdb, which needs a shell and a user
// with a name.
constexpr const char* kReadyCluster = "../cluster";

bool WaitUntil(absl::FunctionRef<bool()> condition) {
  const absl::Time deadline = absl::Now() + kPatience;
  while (!condition()) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(10));
  }
  return true;
}

std::vector<std::string> LinesOf(const fs::path& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

// Beside the libpq in use, on PATH, and then where Debian puts each major version, newest first.
std::vector<fs::path> ProgramFolders() {
  std::vector<fs::path> folders;
  if (Dl_info libpq; dladdr(dlsym(RTLD_DEFAULT, "PQlibVersion"), &libpq) != 0) {
    folders.push_back(fs::path(libpq.dli_fname).parent_path() / "../bin");
  }
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  if (const char* path = std::getenv("PATH")) {
    for (const std::string_view folder : absl::StrSplit(path, ':', absl::SkipEmpty())) {
      folders.emplace_back(folder);
    }
  }
  std::map<int, fs::path, std::greater<>> by_version;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/usr/lib/postgresql", ignored)) {
    if (int version = 0; absl::SimpleAtoi(entry.path().filename().string(), &version)) {
      by_version[version] = entry.path() / "bin";
    }
  }
  for (const auto& [version, folder] : by_version) folders.push_back(folder);
  return folders;
}

absl::StatusOr<fs::path> FindPrograms() {
  for (const fs::path& candidate : ProgramFolders()) {
    std::error_code error;
    fs::path folder = fs::canonical(candidate / "initdb", error).parent_path();
    if (error && fs::exists(candidate / kReadyCluster, error)) folder = candidate;
    if (!error && !folder.empty() && access((folder / "postgres").c_str(), X_OK) == 0)
      return folder;
  }
  return absl::NotFoundError(
      "--dev needs a PostgreSQL server, and found no initdb on PATH or under /usr/lib/postgresql. "
      "Install PostgreSQL 15 or later (apt install postgresql, or dnf install postgresql-server), "
      "or put its bin folder on PATH.");
}

// PGHOSTADDR or PGSERVICE would lead libpq to another server, and PGPORT would move the socket.
void ForgetPostgresVariables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("PG")) names.emplace_back(variable.substr(0, variable.find('=')));
  }
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  for (const std::string& name : names) unsetenv(name.c_str());
}

std::optional<uid_t> OwnerOf(const fs::path& path) {
  struct stat info{};
  return stat(path.c_str(), &info) == 0 ? std::optional(info.st_uid) : std::nullopt;
}

// A failure shows when PostgreSQL refuses the folder.
void HandOver(const fs::path& folder, const RunAs& run_as) {
  if (!run_as.other_user || OwnerOf(folder) == run_as.other_user) return;
  const auto give = [&](const fs::path& path) {
    return lchown(path.c_str(), *run_as.other_user, static_cast<gid_t>(-1));
  };
  std::error_code ignored;
  for (const auto& entry : fs::recursive_directory_iterator(folder, ignored)) give(entry.path());
  give(folder);
}

absl::Status MakePrivateFolder(const fs::path& folder) {
  std::error_code ignored;  // Then mkdir fails too.
  fs::create_directories(folder.parent_path(), ignored);
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot make " + folder.string());
}

}  // namespace

absl::StatusOr<std::unique_ptr<DevStores>> DevStores::Start(const std::string& folder) {
  std::error_code error;
  const fs::path absolute = fs::absolute(folder, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot find " + folder);
  std::unique_ptr<DevStores> stores(
      new DevStores(absolute.has_filename() ? absolute : absolute.parent_path()));
  ForgetPostgresVariables();
  ASSIGN_OR_RETURN(stores->programs_, FindPrograms());
  RETURN_IF_ERROR(MakePrivateFolder(stores->folder_));
  RETURN_IF_ERROR(stores->Lock());
  ASSIGN_OR_RETURN(stores->log_, stores->Open(stores->folder_ / "postgres.log",
                                              O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  stores->run_as_ = RunAs::For(OwnerOf(stores->cluster_));
  if (!fs::exists(stores->cluster_ / "PG_VERSION", error)) RETURN_IF_ERROR(stores->MakeCluster());
  RETURN_IF_ERROR(stores->StartServer());
  return stores;
}

DevStores::DevStores(fs::path folder)
    : folder_(std::move(folder)), cluster_(folder_ / "postgres") {}

DevStores::~DevStores() {
  if (server_) server_->Stop(SIGINT);  // PostgreSQL's fast shutdown.
  for (const int descriptor : descriptors_) close(descriptor);
}

absl::StatusOr<int> DevStores::Open(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, "cannot open " + path.string());
  return descriptors_.emplace_back(descriptor);
}

// One lock is this process's alone. Every process of PostgreSQL inherits the other, so after a
// crash it tells when the last of them has gone.
absl::Status DevStores::Lock() {
  ASSIGN_OR_RETURN(const int own, Open(folder_ / "leafkeepd.lock", O_RDWR | O_CREAT));
  if (flock(own, LOCK_EX | LOCK_NB) != 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        folder_.string(), " is in use by another leafkeepd. Stop it, or give another --data-dir."));
  }
  ASSIGN_OR_RETURN(server_lock_, Open(folder_ / "postgres.lock", O_RDWR | O_CREAT));
  if (WaitUntil([this] { return flock(server_lock_, LOCK_EX | LOCK_NB) == 0; })) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      absl::StrCat("an earlier PostgreSQL still runs in ", cluster_.string(), ". Stop it."));
}

// Under another name at first, so that a cluster is either whole or absent.
absl::Status DevStores::MakeCluster() {
  const fs::path draft = folder_ / "postgres.new";
  std::error_code error;
  fs::remove_all(draft, error);
  RETURN_IF_ERROR(MakePrivateFolder(draft));
  RETURN_IF_ERROR(fs::exists(programs_ / kReadyCluster, error) ? CopyCluster(draft)
                                                               : RunInitdb(draft));
  fs::rename(draft, cluster_, error);
  return error ? absl::ErrnoToStatus(error.value(), "cannot make " + cluster_.string())
               : absl::OkStatus();
}

absl::Status DevStores::RunInitdb(const fs::path& draft) const {
  HandOver(draft, run_as_);
  ASSIGN_OR_RETURN(Child initdb, Run({programs_ / "initdb", "--pgdata", draft, "--auth=trust",
                                      "--username=leafkeep", "--encoding=UTF8", "--no-locale"}));
  return initdb.Wait() ? absl::OkStatus() : Failure("initdb failed");
}

absl::Status DevStores::CopyCluster(const fs::path& draft) const {
  std::error_code error;
  fs::copy(programs_ / kReadyCluster, draft, fs::copy_options::recursive, error);
  if (!error && syncfs(log_) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(error ? error.value() : errno, "cannot fill " + draft.string());
}

// The socket is in the cluster's folder, which only its owner may enter. Neither side names that
// folder by its path, which may be longer than the 107 bytes of a socket's address.
absl::Status DevStores::StartServer() {
  HandOver(cluster_, run_as_);
  ASSIGN_OR_RETURN(server_, Run({programs_ / "postgres", "-D", cluster_, "--listen_addresses=",
                                 "--unix_socket_directories=/proc/self/cwd"}));
  // The first line of this file is the server's process id, and the eighth its state.
  const auto ready = [this] {
    const std::vector<std::string> lines = LinesOf(cluster_ / "postmaster.pid");
    return lines.size() >= 8 && lines[0] == absl::StrCat(server_->pid()) &&
           lines[7].starts_with("ready");
  };
  if (!WaitUntil([&] { return !server_->Running() || ready(); }) || !server_->Running()) {
    return Failure("PostgreSQL did not start");
  }
  ASSIGN_OR_RETURN(const int sockets, Open(cluster_, O_PATH | O_DIRECTORY));
  database_ = absl::StrCat("host=/proc/self/fd/", sockets, " user=leafkeep dbname=postgres");
  return absl::OkStatus();
}

absl::StatusOr<Child> DevStores::Run(std::vector<std::string> command) const {
  return Child::Start({std::move(command), run_as_, log_, server_lock_});
}

absl::Status DevStores::Failure(std::string_view what) const {
  const fs::path log = folder_ / "postgres.log";
  const std::vector<std::string> lines = LinesOf(log);
  const auto shown = static_cast<ptrdiff_t>(std::min(lines.size(), kLogLinesShown));
  return absl::FailedPreconditionError(absl::StrCat(
      what, ". ", log.string(), " ends: ", absl::StrJoin(lines.end() - shown, lines.end(), " ")));
}

}  // namespace leafkeep
