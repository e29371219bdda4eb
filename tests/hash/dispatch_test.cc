// Proves which kernel runs, by stepping through a batch and looking at each instruction.

#include <gtest/gtest.h>
#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <string>

#include "core/hash/korean.h"
#include "core/hash/sha2.h"
#include "core/hash/shake.h"
#include "core/schemes/registry.h"
#include "core/simd/aes.h"
#include "core/simd/swifft.h"

// The bounds of this program's own code. The C library picks its instructions for itself.
extern "C" const uint8_t __executable_start[];  // NOLINT(bugprone-reserved-identifier)
extern "C" const uint8_t etext[];

namespace leafkeep {
namespace {

std::atomic<bool> stepping;
std::atomic<bool> saw_any;
std::atomic<bool> saw_vex;
std::atomic<bool> saw_256_bits;
std::atomic<bool> saw_512_bits;
std::atomic<bool> saw_sha;
std::atomic<bool> saw_aes;
std::atomic<bool> saw_vaes;

void Inspect(int /*signal*/, siginfo_t* /*info*/, void* context) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  registers[REG_EFL] = stepping ? registers[REG_EFL] | kTrapFlag : registers[REG_EFL] & ~kTrapFlag;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  if (code < __executable_start || code >= etext) return;
  saw_any = true;
  if (code[0] == 0xc4 || code[0] == 0xc5) {
    saw_vex = true;
    if ((code[code[0] == 0xc4 ? 2 : 1] & 4) != 0) saw_256_bits = true;
    // VAESENC on 256 bits.
    if (code[0] == 0xc4 && (code[1] & 0x1f) == 2 && (code[2] & 4) != 0 && code[3] == 0xdc) {
      saw_vaes = true;
    }
  }
  if (code[0] == 0x62 && (code[3] & 0x60) == 0x40) saw_512_bits = true;  // An EVEX prefix.
  if (code[0] == 0x66) ++code;                                           // An operand-size prefix.
  if ((code[0] & 0xf0) == 0x40) ++code;                                  // A REX prefix.
  if (code[0] == 0x0f && code[1] == 0x38 && code[2] == 0xcb) saw_sha = true;  // SHA256RNDS2.
  if (code[0] == 0x0f && code[1] == 0x38 && code[2] == 0xdc) saw_aes = true;  // AESENC.
}

std::string InstructionsOf(absl::FunctionRef<void()> work) {
  struct sigaction action = {};
  action.sa_sigaction = Inspect;
  action.sa_flags = SA_SIGINFO;
  LK_CHECK(sigaction(SIGTRAP, &action, nullptr) == 0);
  saw_any = saw_vex = saw_256_bits = saw_512_bits = saw_sha = saw_aes = saw_vaes = false;
  stepping = true;
  LK_CHECK(raise(SIGTRAP) == 0);
  work();
  stepping = false;

  if (saw_512_bits) return saw_sha ? "avx512-shani" : "avx512";
  if (saw_vaes) return "vaes";
  if (saw_aes) return saw_vex ? "aesni with AVX" : "aesni";
  if (saw_sha) return saw_vex ? "shani with AVX" : "shani";
  if (saw_vex) return saw_256_bits ? "avx2" : "narrow AVX";
  return saw_any ? "portable" : "nothing";
}

std::string InstructionsOf(const Hash& hash, size_t rows) {
  const Midstate empty = hash.Absorb({});
  const HashBatch batch(hash, empty, 32, rows);
  Bytes digests(rows * 32);
  const OutRows out(digests, 32);
  return InstructionsOf([&] { batch.Run(out); });
}

TEST(DispatchTest, EachMaskRunsTheKernelThatItNames) {
  for (const char* mask : {"auto", "avx2", "portable"}) {
    SCOPED_TRACE(mask);
    const Cpu cpu = *Cpu::Masked(mask);
    // Stepping is slow, so these are the fewest rows that reach every part of a kernel.
    const size_t rows = cpu.avx512 ? 17 : 2;
    const auto expect = [&](const Hash& hash, const std::string& name, const std::string& isa) {
      EXPECT_EQ(hash.kernel(), absl::StrCat(name, "-", isa));
      EXPECT_EQ(InstructionsOf(hash, rows), isa) << name;
    };
    const std::string narrow = cpu.avx2 ? "avx2" : "portable";
    const std::string vector = cpu.avx512 ? "avx512" : narrow;
    const std::string shani = cpu.avx512 ? "avx512-shani" : "shani";
    expect(Sha256(cpu), "sha256", cpu.sha_ni ? shani : vector);
    expect(Sha512(cpu), "sha512", vector);
    expect(Shake128(cpu), "keccak", vector);
    expect(Shake256(cpu), "keccak", vector);
    expect(Lsh256(cpu), "lsh256", vector);
    expect(Lsh512(cpu), "lsh512", vector);
    expect(TdmCham(cpu), "cham", vector);
    expect(TdmLea(cpu), "lea", vector);
  }
}

TEST(DispatchTest, K2snRunsTheKernelsThatItNames) {
  for (const char* mask : {"auto", "avx2", "portable"}) {
    SCOPED_TRACE(mask);
    const Cpu cpu = *Cpu::Masked(mask);
    const std::string narrow = cpu.avx2 ? "avx2" : "portable";
    const std::string isa = cpu.avx512 ? "avx512" : narrow;
    EXPECT_EQ(Registry(cpu).Find("K2SN-MSS_10").value()->info().kernel,
              absl::StrCat("swifft-", isa, "+chacha20-", isa, "+", Sha256(cpu).kernel()));
    const simd::SlicedBlocks zeros = {};
    simd::SlicedBlocks key;
    const uint8_t in[simd::kSwifftInputSize] = {};
    uint16_t out[simd::kSwifftOutputs];
    EXPECT_EQ(InstructionsOf([&] { simd::ChaChaKernelFor(cpu).blocks(zeros, &key); }), isa);
    EXPECT_EQ(InstructionsOf([&] { simd::SwifftKernelFor(cpu).evaluate(key, in, 1, out); }), isa);
  }
}

TEST(DispatchTest, PruneHorstRunsTheKernelThatItNames) {
  for (const char* mask : {"auto", "avx2", "portable"}) {
    SCOPED_TRACE(mask);
    const Cpu cpu = *Cpu::Masked(mask);
    const std::string narrow = cpu.aes_ni ? "aesni" : "portable";
    const std::string isa = cpu.vaes ? "vaes" : narrow;
    EXPECT_EQ(Registry(cpu).Find("PRUNE-HORST-S").value()->info().kernel,
              absl::StrCat("haraka-", isa, "+", Sha256(cpu).kernel()));
    const simd::AesKernel& aes = simd::AesKernelFor(cpu);
    uint8_t bytes[64] = {};
    const uint32_t piece = 0;
    EXPECT_EQ(InstructionsOf([&] { aes.haraka256(bytes, bytes, 1); }), isa);
    EXPECT_EQ(InstructionsOf([&] { aes.haraka512(bytes, bytes, 1); }), isa);
    EXPECT_EQ(InstructionsOf([&] { aes.stream({}, &piece, bytes, 1); }), isa);
  }
}

}  // namespace
}  // namespace leafkeep
