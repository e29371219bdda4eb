#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "storage/rules/mark_moves.h"
#include "storage/types/quorum.h"
#include "storage/witness/mark_pair.h"
#include "storage/witness/shadows.h"
#include "storage/witness/witness.h"
#include "storage/witness/witness_files.h"

namespace leafkeep {
namespace {

// Its presence tells a witness from a volume that was not mounted.
constexpr std::string_view kLabelName = "leafkeep-witness";
constexpr std::string_view kLastEventName = "last-event";
// A folder of its own, since it grows for ever and each sweep lists the other.
constexpr std::string_view kClosedFolder = "closed-approvals";
// Among the shadows, so a copy of the folder counts as the same witness.
constexpr std::string_view kBeatPrefix = "database-";

absl::Status Explain(const absl::Status& status) {
  if (status.ok()) return status;
  absl::Status error = Error(Reason::kWitnessUnavailable, "the witness failed: ", status.message(),
                             ". Check its folder, then retry with the same request id.");
  return IsHeld(status) ? Held(std::move(error)) : error;
}

template <typename T>
absl::StatusOr<T> Explain(absl::StatusOr<T> result) {
  RETURN_IF_ERROR(Explain(result.status()));
  return result;
}

class FileWitness final : public Witness {
 public:
  FileWitness(std::string folder, absl::Duration stall_timeout)
      : folder_(std::move(folder)), patience_(2 * stall_timeout) {}

  absl::StatusOr<bool> InUse() override {
    ASSIGN_OR_RETURN(const std::vector<Digest> fingerprints, ListMarks());
    return !fingerprints.empty();
  }

  absl::Status Prepare() override {
    std::error_code error;
    if (std::filesystem::create_directories(folder_, error)) {
      std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, error);
      RETURN_IF_ERROR(Explain(SyncParent(PathOf("../."))));
    }
    ASSIGN_OR_RETURN(const File lock, LockFolder());
    std::optional<Label> found;
    if (std::filesystem::exists(PathOf(kLabelName), error) || error) {
      ASSIGN_OR_RETURN(found, ReadLabel());
    }
    Label label = found.value_or(Label());
    if (label.identity.id == 0) label.identity.id = RandomId();
    label.shadows = ChooseShadows(label.shadows, label.identity.id, folder_);
    ASSIGN_OR_RETURN(claim_, Explain(ClaimForShadows(label.shadows, folder_)));
    if (label == found) return absl::OkStatus();
    return Explain(ReplaceFile(PathOf(kLabelName), EncodeLabel(label)));
  }

  absl::StatusOr<std::optional<uint64_t>> ClusterId() override { return std::nullopt; }

  absl::Status ProveWritable() override {
    RETURN_IF_ERROR(ReadLabel().status());
    return Explain(leafkeep::ProveWritable(folder_));
  }

  absl::StatusOr<WitnessIdentity> Identity() override {
    ASSIGN_OR_RETURN(Label label, ReadPreparedLabel());
    return std::move(label.identity);
  }

  absl::StatusOr<WitnessIdentity> UpdateIdentity(
      absl::FunctionRef<void(WitnessIdentity&)> change) override {
    ASSIGN_OR_RETURN(const File lock, LockFolder());
    ASSIGN_OR_RETURN(Label label, ReadPreparedLabel());
    const WitnessId before = label.identity.id;
    change(label.identity);
    RETURN_IF_ERROR(Explain(ReplaceFile(PathOf(kLabelName), EncodeLabel(label))));
    if (label.identity.id != before) {
      RETURN_IF_ERROR(
          Explain(UnstampShadowsOf(label.identity.replaces, label.shadows.path, patience_)));
    }
    return std::move(label.identity);
  }

  absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) override {
    ASSIGN_OR_RETURN(const Label label, ReadLabel());
    std::vector<Mark> marks;
    for (const Digest& fingerprint : fingerprints) {
      ASSIGN_OR_RETURN(const MarkPair pair, Open(label, fingerprint, MarkPair::Access::kRead));
      marks.push_back(pair.mark());
      // Before a reboot clears the shadow. Without Prepare, as in a check, nothing is written.
      if (!pair.went_back() || !claim_.has_value()) continue;
      const absl::Status stored = Update(fingerprint, [](Mark&) { return absl::OkStatus(); });
      if (!IsHeld(stored)) RETURN_IF_ERROR(stored);
    }
    return marks;
  }

  // Whatever puts a file back gives it another inode, or another time of change.
  absl::StatusOr<Bytes> WritingOf(const Digest& fingerprint) override {
    struct stat info{};
    if (stat(PathOf(MarkPair::NameOf(fingerprint)).c_str(), &info) != 0) {
      return Bytes();
    }
    return ToBytes(
        Fields("").Add(info.st_ino).Add(info.st_ctim.tv_sec).Add(info.st_ctim.tv_nsec).bytes());
  }

  absl::StatusOr<MarkTable> EveryMark() override {
    ASSIGN_OR_RETURN(const std::vector<Digest> fingerprints, ListMarks());
    ASSIGN_OR_RETURN(const std::vector<Mark> marks, ReadAll(fingerprints));
    MarkTable table;
    for (size_t i = 0; i < marks.size(); ++i) table.emplace(fingerprints[i], marks[i]);
    return table;
  }

  absl::StatusOr<bool> Grant(const GrantRequest& request) override {
    ASSIGN_OR_RETURN(const Label label, ReadPreparedLabel());
    if (label.identity.id != request.witness || label.identity.retired) return false;
    ASSIGN_OR_RETURN(MarkPair pair, Open(label, request.fingerprint, MarkPair::Access::kChange));
    Mark mark = pair.mark();
    if (Instant::Now() > request.deadline || mark.anchored != request.anchored ||
        !moves::Grant(mark, request.binding, request.first, request.count)) {
      return false;
    }
    RETURN_IF_ERROR(Explain(pair.Store(mark)));
    return true;
  }

  absl::Status Update(const Digest& fingerprint, Change change) override {
    ASSIGN_OR_RETURN(const Label label, ReadPreparedLabel());
    ASSIGN_OR_RETURN(MarkPair pair, Open(label, fingerprint, MarkPair::Access::kCreate));
    Mark mark = pair.mark();
    RETURN_IF_ERROR(change(mark));
    if (!mark.intact()) return absl::OkStatus();
    if (mark.current && !pair.mark().current) {
      RETURN_IF_ERROR(Explain(UnstampRelatives(label, fingerprint, patience_)));
    }
    RETURN_IF_ERROR(Explain(pair.Store(mark)));
    return Explain(SyncParent(PathOf(kLabelName)));
  }

  absl::StatusOr<VersionNumbers> Numbers(const std::string& key) override {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, List());
    VersionNumbers numbers;
    for (const std::string& name : names) {
      if (!name.starts_with(key)) continue;
      const std::optional<VersionRef> ref = ParseNumberFileName(name);
      if (!ref.has_value() || (!key.empty() && ref->key != key)) continue;
      ASSIGN_OR_RETURN(numbers[*ref], ReadNumber(*ref));
    }
    return numbers;
  }

  absl::StatusOr<bool> ClaimNumber(const VersionRef& ref, const Digest& fingerprint) override {
    RETURN_IF_ERROR(ReadLabel().status());
    const std::string path = PathOf(NumberFileName(ref));
    RETURN_IF_ERROR(Explain(CreateFileOnce(path, EncodeNumberFile(ref, fingerprint))));
    ASSIGN_OR_RETURN(const Digest holder, ReadNumber(ref));
    return holder == fingerprint;
  }

  // The file's random contents tell which call made it.
  absl::StatusOr<bool> CloseApproval(int64_t id) override {
    RETURN_IF_ERROR(ReadLabel().status());
    std::error_code shows_below;
    std::filesystem::create_directory(PathOf(kClosedFolder), folder_, shows_below);
    RETURN_IF_ERROR(Explain(SyncParent(PathOf(kClosedFolder))));
    Digest ours;
    FillRandom(ours);
    RETURN_IF_ERROR(Explain(CreateFileOnce(ClosedPath(id), ours)));
    ASSIGN_OR_RETURN(const Bytes found, Explain(ReadWholeFile(ClosedPath(id))));
    return Equal(found, ours);
  }

  absl::StatusOr<std::set<int64_t>> ClosedAmong(std::span<const int64_t> ids) override {
    RETURN_IF_ERROR(ReadLabel().status());
    std::set<int64_t> closed;
    for (const int64_t id : ids) {
      const absl::Status opened = File::Open(ClosedPath(id), O_RDONLY).status();
      if (absl::IsNotFound(opened)) continue;
      RETURN_IF_ERROR(Explain(opened));
      closed.insert(id);
    }
    return closed;
  }

  absl::StatusOr<uint64_t> LastEvent() override {
    RETURN_IF_ERROR(ReadLabel().status());
    const absl::StatusOr<Bytes> contents = ReadWholeFile(PathOf(kLastEventName));
    if (absl::IsNotFound(contents.status())) return 0;
    RETURN_IF_ERROR(Explain(contents.status()));
    return DecodeLastEvent(*contents);
  }

  absl::Status RaiseLastEvent(uint64_t number) override {
    ASSIGN_OR_RETURN(const File lock, LockFolder());
    ASSIGN_OR_RETURN(const uint64_t last, LastEvent());
    return Explain(ReplaceFile(PathOf(kLastEventName), EncodeLastEvent(std::max(last, number))));
  }

  absl::StatusOr<Beats> ReadBeats() override {
    ASSIGN_OR_RETURN(const Label label, ReadPreparedLabel());
    const absl::Status place = CheckShadows(label.shadows);
    if (absl::IsNotFound(place)) return Beats();
    RETURN_IF_ERROR(Explain(place));
    ASSIGN_OR_RETURN(const auto names, Explain(ListFolder(label.shadows.path)));
    Beats beats;
    for (const std::string& name : names) {
      std::string_view digits = name;
      uint64_t database = 0;
      if (!absl::ConsumePrefix(&digits, kBeatPrefix) || !absl::SimpleAtoi(digits, &database))
        continue;
      const absl::StatusOr<Bytes> beat = ReadWholeFile(absl::StrCat(label.shadows.path, "/", name));
      if (beat.ok()) beats[database] = Reader(*beat).TakeBe(8);
    }
    return beats;
  }

  absl::Status Beat(uint64_t database) override {
    ASSIGN_OR_RETURN(const Label label, ReadPreparedLabel());
    ASSIGN_OR_RETURN(File file,
                     Explain(OpenShadow(label.shadows, absl::StrCat(kBeatPrefix, database),
                                        O_WRONLY | O_CREAT)));
    return Explain(file.Overwrite(PackIds({static_cast<uint64_t>(RandomId())}), 0));
  }

  absl::Status ForgetBeat(uint64_t database) override {
    ASSIGN_OR_RETURN(const Label label, ReadPreparedLabel());
    unlink(absl::StrCat(label.shadows.path, "/", kBeatPrefix, database).c_str());
    return absl::OkStatus();
  }

 private:
  std::string PathOf(std::string_view name) const { return absl::StrCat(folder_, "/", name); }
  std::string ClosedPath(int64_t id) const {
    return absl::StrCat(PathOf(kClosedFolder), "/", ApprovalIdText(id));
  }

  absl::StatusOr<Label> ReadLabel() const {
    const absl::StatusOr<Bytes> contents = ReadWholeFile(PathOf(kLabelName));
    if (absl::IsNotFound(contents.status())) {
      return Error(Reason::kWitnessUnavailable, "there is no witness in ", folder_,
                   ". Check --witness and its volume. For a new database, run `leafkeepd init`.");
    }
    RETURN_IF_ERROR(Explain(contents.status()));
    if (std::optional<Label> label = DecodeLabel(*contents)) return *std::move(label);
    return Error(Reason::kWitnessUnavailable, PathOf(kLabelName),
                 " is damaged, or from a newer release. Run that release, or delete this one file "
                 "and run `leafkeepd init`.");
  }

  absl::StatusOr<Label> ReadPreparedLabel() const {
    ASSIGN_OR_RETURN(Label label, ReadLabel());
    if (!label.shadows.path.empty()) return label;
    return Error(Reason::kWitnessUnavailable, "the witness in ", folder_,
                 " has an older format. Start the daemon again, which migrates it.");
  }

  absl::StatusOr<Digest> ReadNumber(const VersionRef& ref) const {
    ASSIGN_OR_RETURN(const Bytes contents, Explain(ReadWholeFile(PathOf(NumberFileName(ref)))));
    return DecodeNumberFile(ref, contents);
  }

  absl::StatusOr<std::vector<std::string>> List() const {
    RETURN_IF_ERROR(ReadLabel().status());
    return Explain(ListFolder(folder_));
  }

  absl::StatusOr<std::vector<Digest>> ListMarks() const {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, List());
    return MarkPair::FingerprintsAmong(names);
  }

  // The label is replaced and not rewritten, so its lock is on the folder.
  absl::StatusOr<File> LockFolder() const {
    ASSIGN_OR_RETURN(File folder, Explain(File::Open(folder_, O_RDONLY | O_DIRECTORY)));
    RETURN_IF_ERROR(Explain(WaitForLock(folder, LOCK_EX, patience_)));
    return folder;
  }

  absl::StatusOr<MarkPair> Open(const Label& label, const Digest& fingerprint,
                                MarkPair::Access access) const {
    return Explain(MarkPair::Open(folder_, label.shadows, fingerprint, access, patience_));
  }

  const std::string folder_;
  const absl::Duration patience_;
  std::optional<File> claim_;  // From Prepare on.
};

}  // namespace

std::unique_ptr<Witness> NewFileWitness(std::string folder, absl::Duration stall_timeout) {
  return std::make_unique<FileWitness>(std::move(folder), stall_timeout);
}

}  // namespace leafkeep
