#include "storage/witness/tpm_index.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/instant.h"

namespace leafkeep {
namespace {

constexpr size_t kMostOutput = size_t{64} << 10;

absl::Status Unavailable(std::string_view program, std::string_view how) {
  return Error(
      Reason::kWitnessUnavailable, "the anchor failed: ", program, " ", how,
      ". Check --anchor, that tpm2-tools is installed, and that this user may open the TPM.");
}

absl::StatusOr<Bytes> ContentsOf(const Descriptor& file) {
  lseek(file.get(), 0, SEEK_SET);
  return ReadToEnd<Bytes>(file, "the output", kMostOutput);
}

// `files` become its first descriptors. It does not inherit this thread's blocked signals.
absl::StatusOr<pid_t> Spawn(std::vector<std::string>& command, const std::vector<int>& files) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  for (int number = 0; number < std::ssize(files); ++number) {
    if (files[number] >= 0) posix_spawn_file_actions_adddup2(&actions, files[number], number);
  }
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  if (error == 0) return pid;
  return Unavailable(command[0], absl::ErrnoToStatus(error, "does not start").message());
}

}  // namespace

absl::StatusOr<Bytes> TpmIndex::ReadIfWritten() const {
  ASSIGN_OR_RETURN(const bool defined, IsDefined());
  if (!defined) return Bytes();
  ASSIGN_OR_RETURN(const Bytes attributes, Run({"tpm2_nvreadpublic", handle_}));
  return absl::StrContains(AsText(attributes), "written") ? Read() : Bytes();
}

absl::StatusOr<Bytes> TpmIndex::Read() const {
  return Run({"tpm2_nvread", handle_, absl::StrCat("--size=", size_)});
}

// Not "orderly": such an index is kept in RAM, and loses writes at a power cut.
absl::Status TpmIndex::Define() const {
  ASSIGN_OR_RETURN(const bool defined, IsDefined());
  if (defined) return absl::OkStatus();
  return Run({"tpm2_nvdefine", handle_, absl::StrCat("--size=", size_),
              "--attributes=authread|authwrite|no_da"})
      .status();
}

absl::Status TpmIndex::Write(size_t offset, View bytes, const Descriptor& lock) const {
  return Run({"tpm2_nvwrite", handle_, absl::StrCat("--offset=", offset), "--input=-"}, bytes, lock)
      .status();
}

absl::StatusOr<bool> TpmIndex::IsDefined() const {
  ASSIGN_OR_RETURN(const Bytes handles, Run({"tpm2_getcap", "handles-nv-index"}));
  return absl::StrContainsIgnoreCase(AsText(handles), handle_);
}

absl::StatusOr<Bytes> TpmIndex::Run(std::vector<std::string> command, View input,
                                    const Descriptor& lock) const {
  const auto new_file = [] { return Descriptor(memfd_create("tpm", MFD_CLOEXEC)); };
  const Descriptor in = new_file(), out = new_file(), errors = new_file();
  if (!out.valid() || !errors.valid() ||
      pwrite(in.get(), AsText(input).data(), input.size(), 0) != std::ssize(input)) {
    return Unavailable(command[0], "could not be given its files");
  }
  command.push_back("--tcti=" + tcti_);
  ASSIGN_OR_RETURN(const pid_t pid,
                   Spawn(command, {in.get(), out.get(), errors.get(), lock.get()}));

  int status = -1;
  for (const Instant deadline = Instant::Now() + timeout_; waitpid(pid, &status, WNOHANG) == 0;) {
    absl::SleepFor(absl::Microseconds(500));
    if (Instant::Now() < deadline) continue;
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
    return Unavailable(command[0], "got no answer from the TPM in time");
  }
  if (status == 0) return ContentsOf(out);
  const Bytes said = ContentsOf(errors).value_or(Bytes());
  return Unavailable(
      command[0],
      absl::StrCat("says: ",
                   absl::StrReplaceAll(absl::StripAsciiWhitespace(AsText(said)), {{"\n", "; "}})));
}

}  // namespace leafkeep
