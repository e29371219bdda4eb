#include "companions/algorithms.h"

#include <openssl/core_names.h>
#include <openssl/err.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "companions/openssl_key.h"
#include "core/framing.h"
#include "core/signer.h"

namespace leafkeep::companions {
namespace {

constexpr Family kFamilies[] = {
    {kEcdsa, Usage::kStateless, /*standard=*/true,
     "FIPS 186-5, made deterministic by RFC 6979. Not hash-based, and not post-quantum: it is the "
     "classical half of a hybrid signature.",
     Framing::kOwnPrehash},
    {kEd25519, Usage::kStateless, /*standard=*/true,
     "RFC 8032. Not hash-based, and not post-quantum: it is the classical half of a hybrid "
     "signature."},
    {kMlDsa, Usage::kStateless, /*standard=*/true,
     "FIPS 204, in its deterministic form. Post-quantum, but it rests on lattices and not on a "
     "hash "
     "alone.",
     Framing::kContext},
};

// Yields the message itself.
class Whole final : public Digester {
 public:
  void Update(View piece) override { bytes_.insert(bytes_.end(), piece.begin(), piece.end()); }
  Bytes Finish() override { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

// Yields the digest that ECDSA signs. The frame says whether a message follows, or that digest.
// Yields nothing after any other frame.
class EcdsaDigest final : public Digester {
 public:
  explicit EcdsaDigest(const AlgorithmInfo& info)
      : size_(info.secret_size),
        digest_frame_(CheckedFrame(info, {}, info.own_prehash)),
        hash_(NewHash(std::string(info.own_prehash).c_str(), size_)) {}

  void Update(View piece) override {
    for (; !piece.empty() && start_ != message_frame_; piece = piece.subspan(1)) {
      if (start_.size() > digest_frame_.size() + size_) return;
      start_.push_back(piece.front());
    }
    hash_->Update(piece);
  }

  Bytes Finish() override {
    if (start_ == message_frame_) return hash_->Finish();
    Reader reader(start_);
    const bool framed = Equal(reader.Take(digest_frame_.size()), digest_frame_);
    return framed && reader.rest().size() == size_ ? ToBytes(reader.rest()) : Bytes();
  }

 private:
  const size_t size_;
  const Bytes message_frame_ = PureFrame({});
  const Bytes digest_frame_;
  const std::unique_ptr<Digester> hash_;
  Bytes start_;
};

// One signature or verification, in OpenSSL.
class Operation {
 public:
  // A null key makes it fail.
  Operation(const Set& set, const Key& key)
      : set_(set),
        context_(key ? EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr) : nullptr) {}
  ~Operation() { ERR_clear_error(); }

  // ECDSA takes a digest, and ML-DSA the message behind its frame. Empty if it fails.
  Bytes Sign(View input) {
    if (set_.family == kEcdsa) Add(OSSL_SIGNATURE_PARAM_NONCE_TYPE, 1);  // RFC 6979
    if (set_.family == kMlDsa) {
      Add(OSSL_SIGNATURE_PARAM_DETERMINISTIC, 1);
      Add(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, 0);
    }
    Bytes signature(set_.signature_size);
    size_t size = signature.size();
    const bool made =
        Start(EVP_PKEY_sign_init_ex, EVP_PKEY_sign_message_init) &&
        EVP_PKEY_sign(context_.get(), signature.data(), &size, input.data(), input.size()) == 1;
    signature.resize(made ? size : 0);
    return signature;
  }

  // ECDSA takes a digest, and ML-DSA its mu.
  bool Verify(View input, View signature) {
    if (set_.family == kMlDsa) Add(OSSL_SIGNATURE_PARAM_MU, 1);
    return Start(EVP_PKEY_verify_init_ex, EVP_PKEY_verify_message_init) &&
           EVP_PKEY_verify(context_.get(), signature.data(), signature.size(), input.data(),
                           input.size()) == 1;
  }

 private:
  void Add(const char* name, unsigned value) {
    params_.at(count_) = OSSL_PARAM_construct_uint(name, &(values_.at(count_) = value));
    ++count_;
  }

  bool Start(auto for_digest, auto for_message) {
    if (context_ == nullptr) return false;
    if (set_.family == kEcdsa) {
      params_.at(count_) = OSSL_PARAM_construct_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST,
                                                            const_cast<char*>(set_.hash), 0);
      return for_digest(context_.get(), params_.data()) == 1;
    }
    const Owned<EVP_SIGNATURE, EVP_SIGNATURE_free> scheme(
        EVP_SIGNATURE_fetch(nullptr, set_.key_type, nullptr));
    return for_message(context_.get(), scheme.get(), params_.data()) == 1;
  }

  const Set& set_;
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context_;
  std::array<OSSL_PARAM, 3> params_ = {};  // A zeroed one ends them.
  std::array<unsigned, 2> values_ = {};
  size_t count_ = 0;
};

// Its tree is one node, the public key. So that key is computed twice and pinned, as a root is.
class CompanionSigner final : public Signer {
 public:
  CompanionSigner(const Set& set, const AlgorithmInfo& info, Secret secret)
      : set_(set), info_(info), secret_(std::move(secret)) {}

  TreeShape ShapeOf(int /*layer*/) const override { return {set_.public_key_size, 0}; }

  absl::StatusOr<Tree> BuildTree(TreeId /*id*/, ParallelFor run) const override {
    struct Job final : TreeJobs {
      Job(const CompanionSigner& signer, Out node) : signer(signer), node(node) {}
      void operator()(size_t /*job*/) const override {
        Copy(PublicKeyOf(signer.set_, signer.secret_.view()), node);
      }
      Out floor() const override { return node; }
      void Resume(size_t /*job*/) const override {}

      const CompanionSigner& signer;
      Out node;
    };
    Bytes node(set_.public_key_size);
    RETURN_IF_ERROR(run(1, Job(*this, node)));
    return Tree(ShapeOf(0), std::move(node));
  }

  Bytes PublicKey(const Tree& top) const override { return ToBytes(top.root()); }

  std::unique_ptr<Digester> StartSign(View /*public_key*/, uint64_t /*leaf*/) const override {
    return std::make_unique<Whole>();
  }

  // Between two signatures the secret is only in `secret_`, which is locked.
  Bytes SignDigest(uint64_t /*leaf*/, Trees /*trees*/, View message,
                   View /*entropy*/) const override {
    Operation operation(set_, OpenSecret(set_, secret_.view()));
    if (set_.family != kEcdsa) return operation.Sign(message);
    EcdsaDigest digest(info_);
    digest.Update(message);
    return operation.Sign(digest.Finish());
  }

  // No signature shows its nonce. Making a stateless signature again is the check of that.
  bool IsGenuine(uint64_t /*leaf*/, View /*digest*/, View /*signature*/) const override {
    return true;
  }

 private:
  const Set& set_;
  const AlgorithmInfo& info_;
  const Secret secret_;
};

class Companion final : public Algorithm {
 public:
  explicit Companion(const Set& set)
      : Algorithm({.name = std::string(set.name),
                   .family = std::ranges::find(kFamilies, set.family, &Family::name),
                   .secret_size = set.secret_size,
                   .seed_size = set.secret_size,
                   .public_key_size = set.public_key_size,
                   .signature_size = set.signature_size,
                   .capacity = kMaxCapacity,
                   .kernel = "openssl",
                   .own_prehash = set.hash != nullptr ? set.hash : ""}),
        set_(set) {}

  std::unique_ptr<Digester> StartVerify(View public_key, View signature) const override {
    if (!HaveTheirSizes(public_key, signature)) return nullptr;
    if (set_.family == kEcdsa) return std::make_unique<EcdsaDigest>(info());
    if (set_.family == kEd25519) return std::make_unique<Whole>();
    // FIPS 204, algorithm 8: mu = H(H(pk, 64) || M', 64), which lets a message come in pieces.
    const std::unique_ptr<Digester> tr = NewHash("SHAKE256", 64);
    tr->Update(public_key);
    std::unique_ptr<Digester> mu = NewHash("SHAKE256", 64);
    mu->Update(tr->Finish());
    return mu;
  }

  bool VerifyDigest(View public_key, View digest, View signature) const override {
    return HaveTheirSizes(public_key, signature) &&
           Operation(set_, OpenPublicKey(set_, public_key)).Verify(digest, signature);
  }

 private:
  bool HaveTheirSizes(View public_key, View signature) const {
    return public_key.size() == set_.public_key_size && !signature.empty() &&
           signature.size() <= set_.signature_size;
  }

  bool TakesSecret(View secret) const override { return IsSecret(set_, secret); }

  std::unique_ptr<Signer> MakeSigner(Secret secret, Derivation /*derivation*/) const override {
    return std::make_unique<CompanionSigner>(set_, info(), std::move(secret));
  }

  const Set& set_;
};

}  // namespace

std::vector<std::unique_ptr<const Algorithm>> Algorithms() {
  std::vector<std::unique_ptr<const Algorithm>> algorithms;
  for (const Set& set : kSets) algorithms.push_back(std::make_unique<Companion>(set));
  return algorithms;
}

}  // namespace leafkeep::companions
