#include "cli/shell/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <random>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "cli/shell/console.h"
#include "formats/digest.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPieceSize = size_t{256} << 10;
constexpr size_t kMaxHeldSize = size_t{4} << 20;
constexpr uint64_t kStatBlockSize = 512;

// Returns less than the buffer's size only at the end of the file.
absl::StatusOr<size_t> Fill(const Descriptor& file, Out buffer, std::string_view name) {
  const absl::StatusOr<View> filled = ReadInto(file, name, buffer);
  if (!filled.ok())
    return absl::Status(filled.status().code(), absl::StrCat(filled.status().message(), "."));
  return filled->size();
}

absl::Status WriteAll(int fd, View bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return Cannot("write", name);
    if (count > 0) bytes = bytes.subspan(count);
  }
  return absl::OkStatus();
}

// The temporary file that exists at this moment, if any.
std::atomic<const char*> unfinished_file = nullptr;

void RemoveUnfinishedFileAndDie(int signal) {
  if (const char* path = unfinished_file.load()) unlink(path);
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void HandleInterrupts() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    if (struct sigaction old{};
        sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL) {
      const struct sigaction action{{RemoveUnfinishedFileAndDie}};
      sigaction(signal, &action, nullptr);
    }
  }
}

// Makes a new file in `folder`, lets `use` fill and perhaps rename it, and removes what is left.
absl::Status WithTemporary(const fs::path& folder, mode_t mode, std::string_view name,
                           absl::FunctionRef<absl::Status(Descriptor&, const fs::path&)> use) {
  const fs::path path = folder / absl::StrCat(".leafkeep-", getpid(), "-", std::random_device()());
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file.valid()) return Cannot("write", name);
  unfinished_file = path.c_str();
  HandleInterrupts();
  const absl::Cleanup remove = [&] {
    unlink(path.c_str());
    unfinished_file = nullptr;
  };
  return use(file, path);
}

struct Room {
  uint64_t bytes = 0;
  uint64_t files = 0;
};

// Taking the room for a moment also shows a quota. Where one file cannot have it all, as under
// `ulimit -f`, the file system's own count has to do.
absl::Status CheckRoom(const fs::path& folder, Room need, std::string_view name) {
  struct statvfs free{};
  const bool counted = statvfs(folder.c_str(), &free) == 0;
  if (counted && free.f_files > 0 && free.f_favail < need.files)
    return Cannot("write", name, ENOSPC);
  return WithTemporary(folder, 0600, name, [&](Descriptor& file, const fs::path&) {
    if (fallocate(file.get(), 0, 0, static_cast<off_t>(need.bytes)) == 0) return absl::OkStatus();
    if (errno == ENOSPC || errno == EDQUOT) return Cannot("write", name);
    const bool short_of_room =
        counted && free.f_blocks > 0 && free.f_bavail * free.f_frsize < need.bytes;
    return short_of_room ? Cannot("write", name, ENOSPC) : absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<InputFile> InputFile::Open(const std::string& path) {
  InputFile input;
  input.name_ = path == "-" ? "standard input" : path;
  ASSIGN_OR_RETURN(Descriptor file, OpenInput(path, input.name_, Dash::kStandardInput));
  struct stat status{};
  if (fstat(file.get(), &status) != 0) return Cannot("read", input.name_);
  // The size of a short file is not trusted: those under /proc and /sys misstate theirs.
  const off_t start = lseek(file.get(), 0, SEEK_CUR);
  if (S_ISREG(status.st_mode) && status.st_size - start > static_cast<off_t>(kPieceSize)) {
    input.start_ = start;
    input.size_ = status.st_size - start;
    input.file_ = std::move(file);
  } else {
    RETURN_IF_ERROR(input.Spool(file));
  }
  return input;
}

InputFile InputFile::Holding(std::string name, Bytes contents) {
  InputFile input;
  input.name_ = std::move(name);
  input.size_ = contents.size();
  input.held_ = std::move(contents);
  return input;
}

absl::Status InputFile::Spool(const Descriptor& source) {
  std::error_code ignored;  // Creating the file reports a bad folder.
  const fs::path folder = fs::temp_directory_path(ignored);
  const std::string copy = absl::StrCat("a copy of ", name_, " in $TMPDIR");
  Bytes piece(kPieceSize);
  for (size_t count = kPieceSize; count == kPieceSize;) {
    ASSIGN_OR_RETURN(count, Fill(source, piece, name_));
    held_.insert(held_.end(), piece.data(), piece.data() + count);
    size_ += count;
    if (size_ <= kMaxHeldSize) continue;
    if (size_ > kMaxStreamSize) {
      return absl::OutOfRangeError(absl::StrCat(name_, " has over 64 GiB. Sign its digest."));
    }
    if (!file_.valid()) {
      RETURN_IF_ERROR(WithTemporary(folder, 0600, copy, [&](Descriptor& file, const fs::path&) {
        file_ = std::move(file);
        return absl::OkStatus();
      }));
    }
    RETURN_IF_ERROR(WriteAll(file_.get(), held_, copy));
    held_.clear();
  }
  return absl::OkStatus();
}

absl::Status InputFile::Read(std::string_view activity,
                             absl::FunctionRef<absl::Status(View)> consume) const {
  Bytes piece;
  if (!file_.valid()) {
    for (Reader reader(held_); !reader.done();) {
      RETURN_IF_ERROR(consume(reader.Take(std::min(kPieceSize, reader.rest().size()))));
    }
    return absl::OkStatus();
  }
  if (lseek(file_.get(), static_cast<off_t>(start_), SEEK_SET) < 0) return Cannot("read", name_);
  piece.resize(kPieceSize);
  ProgressBar bar(activity);
  for (uint64_t done = 0;;) {
    ASSIGN_OR_RETURN(const size_t count, Fill(file_, piece, name_));
    if (count != std::min<uint64_t>(kPieceSize, size_ - done)) {
      return absl::AbortedError(
          absl::StrCat(name_, " changed while it was read. Try again once it is complete."));
    }
    if (count == 0) return absl::OkStatus();
    RETURN_IF_ERROR(consume(View(piece).first(count)));
    done += count;
    bar.Set(static_cast<double>(done) / static_cast<double>(size_));
  }
}

absl::StatusOr<Bytes> InputFile::ReadAll() const {
  Bytes all;
  all.reserve(size_);
  RETURN_IF_ERROR(Read("Reading", [&](View piece) {
    all.insert(all.end(), piece.begin(), piece.end());
    return absl::OkStatus();
  }));
  return all;
}

absl::StatusOr<Bytes> InputFile::Digest(std::string_view hash) const {
  return formats::DigestOfPieces(hash,
                                 [&](formats::PieceSink sink) { return Read("Hashing", sink); });
}

absl::StatusOr<OutputFile> OutputFile::Prepare(const std::string& path, size_t size) {
  OutputFile output;
  output.is_stdout_ = path == "-" || path == "/dev/stdout";
  output.name_ = output.is_stdout_ ? "standard output" : path;
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!output.is_stdout_ && !exists && errno != ENOENT) return Cannot("write", path);
  if (output.is_stdout_ || (exists && !S_ISREG(status.st_mode))) {
    output.stream_ = Descriptor(output.is_stdout_ ? dup(STDOUT_FILENO)
                                                  : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    // Writing nothing shows a descriptor that is read-only, or a device that is full.
    if (!output.stream_.valid() || write(output.stream_.get(), "", 0) != 0) {
      return Cannot("write", output.name_);
    }
    return output;
  }

  if (exists && access(path.c_str(), W_OK) != 0) return Cannot("write", path);
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  if (!error) target = fs::weakly_canonical(target, error);
  if (error) return Cannot("write", path, error.value());
  output.target_ = target;
  RETURN_IF_ERROR(WithTemporary(target.parent_path(), 0600, path, [&](Descriptor& file, auto&) {
    RETURN_IF_ERROR(WriteAll(file.get(), Bytes(size), path));
    struct stat trial{};
    if (fstat(file.get(), &trial) != 0) return Cannot("write", path);
    output.device_ = trial.st_dev;
    output.footprint_ = std::max<uint64_t>(size, trial.st_blocks * kStatBlockSize);
    return absl::OkStatus();
  }));
  if (exists && status.st_nlink == 1)
    output.replaced_footprint_ = status.st_blocks * kStatBlockSize;
  return output;
}

absl::Status OutputFile::CheckRoomForAll(std::span<const OutputFile* const> outputs) {
  struct Need {
    fs::path folder;
    uint64_t count = 0;
    Room kept, peak;
  };
  std::map<uint64_t, Need> needs;  // By file system.
  for (const OutputFile* output : outputs) {
    if (output->target_.empty()) continue;
    Need& need = needs[output->device_];
    need.folder = fs::path(output->target_).parent_path();
    ++need.count;
    // An older file goes only once the new one is whole.
    need.peak = {std::max(need.peak.bytes, need.kept.bytes + output->footprint_),
                 need.kept.files + 1};
    need.kept.bytes +=
        output->footprint_ - std::min(output->footprint_, output->replaced_footprint_.value_or(0));
    need.kept.files += output->replaced_footprint_.has_value() ? 0 : 1;
  }
  for (const auto& [device, need] : needs) {
    RETURN_IF_ERROR(
        CheckRoom(need.folder, need.peak,
                  absl::StrCat(FormatCount(need.count, "file"), " in ", need.folder.string(),
                               ", which need ", FormatCount(need.peak.bytes, "byte"))));
  }
  return absl::OkStatus();
}

bool OutputFile::is_terminal() const { return isatty(stream_.get()) == 1; }

bool OutputFile::Replaces(const std::string& path) const {
  std::error_code ignored;
  return !target_.empty() && fs::equivalent(target_, path == "-" ? "/dev/stdin" : path, ignored);
}

absl::Status OutputFile::Write(View contents) const {
  return WritePieces([&](Sink sink) { return sink(contents); });
}

absl::Status OutputFile::WritePieces(absl::FunctionRef<absl::Status(Sink)> produce) const {
  const auto fill = [&](const Descriptor& file) {
    return produce([&](View piece) { return WriteAll(file.get(), piece, name_); });
  };
  if (stream_.valid()) return fill(stream_);
  const fs::path folder = fs::path(target_).parent_path();
  return WithTemporary(folder, 0666, name_, [&](Descriptor& file, const fs::path& path) {
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(file.get(), old.st_mode & 0777);
    RETURN_IF_ERROR(fill(file));
    if (fsync(file.get()) != 0 || rename(path.c_str(), target_.c_str()) != 0) {
      return Cannot("write", name_);
    }
    return absl::OkStatus();
  });
}

}  // namespace leafkeep::cli
