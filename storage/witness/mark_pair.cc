#include "storage/witness/mark_pair.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "storage/rules/shadow_moves.h"
#include "storage/witness/shadows.h"

namespace leafkeep {
namespace {

constexpr std::string_view kMarkSuffix = ".mark";

}  // namespace

absl::Status WaitForLock(File& file, int kind, absl::Duration patience) {
  const Instant deadline = Instant::Now() + LockWait::AtMost(patience);
  while (true) {
    ASSIGN_OR_RETURN(const bool locked, file.TryLock(kind));
    if (locked) return absl::OkStatus();
    if (Instant::Now() > deadline) {
      return Held(absl::UnavailableError("a stalled daemon holds a lock"));
    }
    absl::SleepFor(absl::Milliseconds(1));
  }
}

absl::StatusOr<MarkPair> MarkPair::Open(const std::string& folder, const ShadowPlace& shadows,
                                        const Digest& fingerprint, Access access,
                                        absl::Duration patience) {
  const int flags = access == Access::kRead     ? O_RDONLY
                    : access == Access::kChange ? O_RDWR
                                                : O_RDWR | O_CREAT;
  const std::string name = NameOf(fingerprint);
  MarkPair pair(fingerprint);
  // The shadow is written last, so one that is read first is ahead only for a good reason.
  if (!shadows.path.empty()) {
    // Only a shadow with the file's random stamp is changed, and its place was checked at the time.
    ASSIGN_OR_RETURN(pair.shadow_, pair.Load(access == Access::kChange
                                                 ? File::Open(absl::StrCat(shadows.path, "/", name),
                                                              flags | O_NOFOLLOW)
                                                 : OpenShadow(shadows, name, flags),
                                             access, patience));
  }
  ASSIGN_OR_RETURN(pair.disk_,
                   pair.Load(File::Open(absl::StrCat(folder, "/", name), flags), access, patience));
  return pair;
}

absl::StatusOr<MarkPair::Half> MarkPair::Load(absl::StatusOr<File> file, Access access,
                                              absl::Duration patience) const {
  if (absl::IsNotFound(file.status()) && access != Access::kCreate) return Half();
  RETURN_IF_ERROR(file.status());
  const auto read = [&]() -> absl::StatusOr<Half> {
    std::array<uint8_t, kMarkFileSize + 1> buffer;
    ASSIGN_OR_RETURN(const View contents, file->Read(buffer));
    return Half{std::nullopt, contents.size(), DecodeMarkFile(fingerprint_, contents)};
  };
  if (access == Access::kRead) {
    absl::StatusOr<Half> unlocked = read();
    if (!unlocked.ok() || unlocked->contents.mark.intact()) return unlocked;
    lseek(file->descriptor().get(), 0, SEEK_SET);
    RETURN_IF_ERROR(WaitForLock(*file, LOCK_SH, patience));
    return read();
  }
  RETURN_IF_ERROR(WaitForLock(*file, LOCK_EX, patience));
  ASSIGN_OR_RETURN(Half half, read());
  half.file = *std::move(file);
  return half;
}

Mark MarkPair::mark() const { return moves::WithShadow(disk_.contents, shadow_.contents); }

bool MarkPair::went_back() const {
  return mark().current && mark().next_leaf > disk_.contents.mark.next_leaf;
}

absl::Status MarkPair::Store(const Mark& mark) {
  LK_CHECK(disk_.file.has_value() && shadow_.file.has_value());
  const uint64_t fresh = shadow_.contents.stamp == 0 ? RandomId() : 0;
  const Bytes contents =
      EncodeMarkFile(fingerprint_, moves::ForBoth(mark, disk_.contents, shadow_.contents, fresh));

  // A power cut could keep the new bytes and lose the new size, so the file grows first.
  if (disk_.contents.mark.intact() && disk_.size < kMarkFileSize) {
    RETURN_IF_ERROR(disk_.file->Resize(kMarkFileSize));
    disk_.file->Sync();
  }
  RETURN_IF_ERROR(disk_.file->Overwrite(contents, disk_.size));
  disk_.file->Sync();
  return shadow_.file->Overwrite(contents, shadow_.size);
}

absl::Status MarkPair::Unstamp(const ShadowPlace& shadows, const Digest& fingerprint,
                               absl::Duration patience) {
  ASSIGN_OR_RETURN(Half shadow, MarkPair(fingerprint)
                                    .Load(OpenShadow(shadows, NameOf(fingerprint), O_RDWR),
                                          Access::kChange, patience));
  if (shadow.contents.stamp == 0) return absl::OkStatus();
  return shadow.file->Overwrite(EncodeMarkFile(fingerprint, {shadow.contents.mark}), shadow.size);
}

std::string MarkPair::NameOf(const Digest& fingerprint) {
  return absl::StrCat(ToHex(fingerprint), kMarkSuffix);
}

std::vector<Digest> MarkPair::FingerprintsAmong(std::span<const std::string> names) {
  std::vector<Digest> fingerprints;
  for (std::string_view name : names) {
    if (!absl::ConsumeSuffix(&name, kMarkSuffix)) continue;
    const Bytes fingerprint = FromHex(name).value_or(Bytes());
    if (fingerprint.size() == sizeof(Digest)) Copy(fingerprint, fingerprints.emplace_back());
  }
  return fingerprints;
}

absl::Status UnstampRelatives(const Label& label, const Digest& fingerprint,
                              absl::Duration patience) {
  WitnessIds lineage = label.identity.replaces;
  lineage.insert(label.identity.id);
  RETURN_IF_ERROR(NameWitnesses(label.shadows, lineage));
  for (const ShadowPlace& place : FindShadows(lineage)) {
    if (place.path == label.shadows.path) continue;
    RETURN_IF_ERROR(MarkPair::Unstamp(place, fingerprint, patience));
  }
  return absl::OkStatus();
}

// The shadows themselves stay, since a copy of such a folder may still have to follow them.
absl::Status UnstampShadowsOf(const WitnessIds& witnesses, const std::string& except,
                              absl::Duration patience) {
  for (const ShadowPlace& place : FindShadows(witnesses)) {
    if (place.path == except) continue;
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ListFolder(place.path));
    for (const Digest& fingerprint : MarkPair::FingerprintsAmong(names)) {
      RETURN_IF_ERROR(MarkPair::Unstamp(place, fingerprint, patience));
    }
  }
  return absl::OkStatus();
}

}  // namespace leafkeep
