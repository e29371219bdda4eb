// openssl/...: a yardstick and a peer, measured in the same run. The time of one SHA-256 block
// scales figures from other machines to this one.

#include <openssl/evp.h>

#include <array>
#include <memory>

#include "bench/bench.h"

namespace leafkeep::bench {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

void TimeSha256Block(benchmark::State& state) {
  constexpr size_t kBlocks = 1024;
  const Bytes data = RandomBytes(64 * kBlocks);
  std::array<uint8_t, 32> digest;
  while (state.KeepRunning()) {
    LK_CHECK(EVP_Digest(data.data(), data.size(), digest.data(), nullptr, EVP_sha256(), nullptr));
  }
  ReportEach(state, kBlocks);
}

Key NewKey() {
  Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "SLH-DSA-SHA2-128s"), EVP_PKEY_free);
  LK_CHECK(key != nullptr);
  return key;
}

Bytes Sign(const Key& key, View message) {
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  size_t size = EVP_PKEY_get_size(key.get());
  Bytes signature(size);
  LK_CHECK(EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1);
  LK_CHECK(EVP_DigestSign(context.get(), signature.data(), &size, message.data(), message.size()) ==
           1);
  return signature;
}

void TimeKeygen(benchmark::State& state) {
  while (state.KeepRunning()) NewKey();
}

void TimeSign(benchmark::State& state) {
  const Key key = NewKey();
  const Bytes message = RandomBytes(kMessageSize);
  while (state.KeepRunning()) Sign(key, message);
}

void TimeVerify(benchmark::State& state) {
  static const Key key = NewKey();
  static const Bytes message = RandomBytes(kMessageSize);
  static const Bytes signature = Sign(key, message);
  while (state.KeepRunning()) {
    const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    LK_CHECK(EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1);
    LK_CHECK(EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(),
                              message.size()) == 1);
  }
}

}  // namespace

void AddOpenSsl() {
  Add("openssl/sha256-block", benchmark::kNanosecond, TimeSha256Block);
  Add("openssl/SLH-DSA-SHA2-128s/keygen", benchmark::kMillisecond, TimeKeygen);
  Add("openssl/SLH-DSA-SHA2-128s/sign", benchmark::kMicrosecond, TimeSign);
  Add("openssl/SLH-DSA-SHA2-128s/verify", benchmark::kMicrosecond, TimeVerify);
}

}  // namespace leafkeep::bench
