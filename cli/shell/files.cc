#include "cli/shell/files.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "cli/shell/console.h"
#include "core/framing.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPieceSize = size_t{256} << 10;
constexpr size_t kMaxHeldSize = size_t{4} << 20;
constexpr size_t kMaxSmallFileSize = size_t{16} << 20;

absl::Status Cannot(std::string_view verb, std::string_view name, int error = errno) {
  return {
      absl::ErrnoToStatusCode(error),
      absl::StrCat("cannot ", verb, " ", name, ": ", std::generic_category().message(error), ".")};
}

std::string InputName(const std::string& path) { return path == "-" ? "standard input" : path; }

absl::StatusOr<Descriptor> OpenInput(const std::string& path, std::string_view name) {
  static bool stdin_taken = false;
  if (path == "-" && std::exchange(stdin_taken, true)) {
    return absl::InvalidArgumentError("only one input can be standard input. Name a file.");
  }
  Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return Cannot("read", name);
  return file;
}

// The errors of base/file.h are not yet sentences.
absl::Status Sentence(const absl::Status& error) {
  return {error.code(), absl::StrCat(error.message(), ".")};
}

// Returns less than the buffer's size only at the end of the file.
absl::StatusOr<size_t> Fill(const Descriptor& file, Out buffer, std::string_view name) {
  const absl::StatusOr<View> filled = ReadInto(file, name, buffer);
  if (!filled.ok()) return Sentence(filled.status());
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

// `Buffer` is Bytes or Secret.
template <typename Buffer>
absl::StatusOr<Buffer> ReadSmallFile(const std::string& path, std::string_view what) {
  const std::string name = absl::StrCat(what, " from ", InputName(path));
  ASSIGN_OR_RETURN(const Descriptor file, OpenInput(path, name));
  absl::StatusOr<Buffer> contents = ReadToEnd<Buffer>(file, name, kMaxSmallFileSize);
  if (contents.ok()) return contents;
  if (!absl::IsOutOfRange(contents.status())) return Sentence(contents.status());
  return absl::OutOfRangeError(absl::StrCat(InputName(path), " is too large to be ", what,
                                            ". Check the order of the arguments."));
}

}  // namespace

absl::StatusOr<Bytes> ReadFile(const std::string& path, std::string_view what) {
  return ReadSmallFile<Bytes>(path, what);
}

absl::StatusOr<Secret> ReadSecretFile(const std::string& path, std::string_view what) {
  return ReadSmallFile<Secret>(path, what);
}

absl::StatusOr<InputFile> InputFile::Open(const std::string& path) {
  InputFile input;
  input.name_ = InputName(path);
  ASSIGN_OR_RETURN(Descriptor file, OpenInput(path, input.name_));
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
  ASSIGN_OR_RETURN(const Prehash* function, FindPrehash(hash));
  const auto check = [&](bool ok) {
    return ok ? absl::OkStatus()
              : absl::InternalError(absl::StrCat("OpenSSL cannot compute ", function->name, "."));
  };
  const std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> md(
      EVP_MD_fetch(nullptr, std::string(function->name).c_str(), nullptr), EVP_MD_free);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  RETURN_IF_ERROR(check(md && state && EVP_DigestInit_ex(state.get(), md.get(), nullptr) == 1));
  RETURN_IF_ERROR(Read("Hashing", [&](View piece) {
    return check(EVP_DigestUpdate(state.get(), piece.data(), piece.size()) == 1);
  }));
  Bytes digest(function->digest_size);
  const int result = EVP_MD_xof(md.get()) == 1
                         ? EVP_DigestFinalXOF(state.get(), digest.data(), digest.size())
                         : EVP_DigestFinal_ex(state.get(), digest.data(), nullptr);
  RETURN_IF_ERROR(check(result == 1));
  return digest;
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
    return WriteAll(file.get(), Bytes(size), path);
  }));
  return output;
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
