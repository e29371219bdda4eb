// Haraka and AES-256-CTR, written once. A kernel file includes this in its unnamed namespace,
// after <cstring>, and after it has defined:
//
//   Blocks, kLanes      kLanes independent AES blocks, with operator^
//   kInFlight           how many Blocks to work on side by side, to hide the latency of a round
//   Load, Store         lane i is at `bytes + i * stride`
//   Broadcast           four little-endian words in every lane; constexpr
//   Counters            lane i is the big-endian number 2 * pieces[i]
//   Round, LastRound    as AESENC and AESENCLAST
//   Low32 ... High64    as PUNPCKLDQ, PUNPCKHDQ, PUNPCKLQDQ and PUNPCKHQDQ

#ifndef LEAFKEEP_CORE_SIMD_AES_INL_H_
#define LEAFKEEP_CORE_SIMD_AES_INL_H_

inline constexpr int kHarakaRounds = 6;
inline constexpr size_t kOutputSize = 32;

// The first 40 are Haraka v2's. PRUNE-HORST's reference code adds the rest for the sixth round.
inline constexpr uint32_t kHarakaWords[8 * kHarakaRounds][4] = {
    {0x75817b9d, 0xb2c5fef0, 0xe620c00a, 0x0684704c},
    {0x2f08f717, 0x640f6ba4, 0x88f3a06b, 0x8b66b4e1},
    {0x9f029114, 0xcf029d60, 0x53f28498, 0x3402de2d},
    {0xfd5b4f79, 0xbbf3bcaf, 0x2e7b4f08, 0x0ed6eae6},
    {0xbe397044, 0x79eecd1c, 0x4872448b, 0xcbcfb0cb},
    {0x2b8a057b, 0x8d5335ed, 0x6e9032b7, 0x7eeacdee},
    {0xda4fef1b, 0xe2412761, 0x5e2e7cd0, 0x67c28f43},
    {0x1fc70b3b, 0x675ffde2, 0xafcacc07, 0x2924d9b0},
    {0xb9d465ee, 0xecdb8fca, 0xe6867fe9, 0xab4d63f1},
    {0xad037e33, 0x5b2a404f, 0xd4b7cd64, 0x1c30bf84},
    {0x8df69800, 0x69028b2e, 0x941723bf, 0xb2cc0bb9},
    {0x5c9d2d8a, 0x4aaa9ec8, 0xde6f5572, 0xfa0478a6},
    {0x29129fd4, 0x0efa4f2e, 0x6b772a12, 0xdfb49f2b},
    {0xbb6a12ee, 0x32d611ae, 0xf449a236, 0x1ea10344},
    {0x9ca8eca6, 0x5f9600c9, 0x4b050084, 0xaf044988},
    {0x27e593ec, 0x78a2c7e3, 0x9d199c4f, 0x21025ed8},
    {0x82d40173, 0xb9282ecd, 0xa759c9b7, 0xbf3aaaf8},
    {0x10307d6b, 0x37f2efd9, 0x6186b017, 0x6260700d},
    {0xf6fc9ac6, 0x81c29153, 0x21300443, 0x5aca45c2},
    {0x36d1943a, 0x2caf92e8, 0x226b68bb, 0x9223973c},
    {0xe51071b4, 0x6cbab958, 0x225886eb, 0xd3bf9238},
    {0x24e1128d, 0x933dfddd, 0xaef0c677, 0xdb863ce5},
    {0xcb2212b1, 0x83e48de3, 0xffeba09c, 0xbb606268},
    {0xc72bf77d, 0x2db91a4e, 0xe2e4d19c, 0x734bd3dc},
    {0x2cb3924e, 0x4b1415c4, 0x61301b43, 0x43bb47c3},
    {0x16eb6899, 0x03b231dd, 0xe707eff6, 0xdba775a8},
    {0x7eca472c, 0x8e5e2302, 0x3c755977, 0x6df3614b},
    {0xb88617f9, 0x6d1be5b9, 0xd6de7d77, 0xcda75a17},
    {0xa946ee5d, 0x9d6c069d, 0x6ba8e9aa, 0xec6b43f0},
    {0x3bf327c1, 0xa2531159, 0xf957332b, 0xcb1e6950},
    {0x600ed0d9, 0xe4ed0353, 0x00da619c, 0x2cee0c75},
    {0x63a4a350, 0x80bbbabc, 0x96e90cab, 0xf0b1a5a1},
    {0x938dca39, 0xab0dde30, 0x5e962988, 0xae3db102},
    {0x2e75b442, 0x8814f3a8, 0xd554a40b, 0x17bb8f38},
    {0x360a16f6, 0xaeb6b779, 0x5f427fd7, 0x34bb8a5b},
    {0xffbaafde, 0x43ce5918, 0xcbe55438, 0x26f65241},
    {0x839ec978, 0xa2ca9cf7, 0xb9f3026a, 0x4ce99a54},
    {0x22901235, 0x40c06e28, 0x1bdff7be, 0xae51a51a},
    {0x48a659cf, 0xc173bc0f, 0xba7ed22b, 0xa0c1613c},
    {0xe9c59da1, 0x4ad6bdfd, 0x02288288, 0x756acc03},
    {0x848f2ad2, 0x367e4778, 0x0de7d31e, 0x2ff37238},
    {0xb73bd58f, 0xee36b135, 0xcf74be8b, 0x08d95c6a},
    {0xa3743e4a, 0x66ae1838, 0xc9d6ee98, 0x5880f434},
    {0x9a9369bd, 0xd0fdf4c7, 0xaefabd99, 0x593023f0},
    {0x6f1ecb2a, 0xa5cc637b, 0xeb606e6f, 0x329ae3d1},
    {0xcb7594ab, 0xa4dc93d6, 0x49e01594, 0xe00207eb},
    {0x65208ef8, 0x942366a6, 0xf751c880, 0x1caa0c4f},
    {0xe3e67e4a, 0xbd03239f, 0xdb2dc1dd, 0x02f7f57f},
};

struct HarakaConstants {
  constexpr HarakaConstants() {
    for (int i = 0; i < 8 * kHarakaRounds; ++i) at[i] = Broadcast(kHarakaWords[i]);
  }
  Blocks at[8 * kHarakaRounds] = {};
};
inline constexpr HarakaConstants kHaraka;

LK_INLINE void Mix(Blocks (&s)[2]) {
  const Blocks low = Low32(s[0], s[1]);
  s[1] = High32(s[0], s[1]);
  s[0] = low;
}

LK_INLINE void Mix(Blocks (&s)[4]) {
  const Blocks low01 = Low32(s[0], s[1]);
  const Blocks high01 = High32(s[0], s[1]);
  const Blocks low23 = Low32(s[2], s[3]);
  const Blocks high23 = High32(s[2], s[3]);
  s[0] = High32(high01, high23);
  s[1] = Low32(low23, low01);
  s[2] = High32(low23, low01);
  s[3] = Low32(high01, high23);
}

// Haraka on a state of kBlocks AES blocks. Like Stream below, it is a job for RunAll.
template <int kBlocks>
struct Haraka {
  static constexpr size_t kInputSize = 16 * kBlocks;
  static constexpr int kMaxWays = (kInFlight + kBlocks - 1) / kBlocks;

  template <int kWays>
  LK_INLINE void Run(const uint8_t* in, uint8_t* out) const {
    Blocks s[kWays][kBlocks];
    LK_UNROLL for (int i = 0; i < kWays * kBlocks; ++i) {
      s[i / kBlocks][i % kBlocks] = Input(in, i / kBlocks, i % kBlocks);
    }
    LK_UNROLL for (int half = 0; half < 2 * kHarakaRounds; ++half) {
      LK_UNROLL for (auto& state : s) {
        LK_UNROLL for (int j = 0; j < kBlocks; ++j) {
          state[j] = Round(state[j], kHaraka.at[kBlocks * half + j]);
        }
        if (half % 2 == 1) Mix(state);
      }
    }
    LK_UNROLL for (int way = 0; way < kWays; ++way) {
      Blocks* const y = s[way];
      LK_UNROLL for (int j = 0; j < kBlocks; ++j) y[j] = y[j] ^ Input(in, way, j);
      if constexpr (kBlocks == 4) {
        y[0] = High64(y[0], y[1]);
        y[1] = Low64(y[2], y[3]);
      }
      Store(y[0], out + way * kLanes * kOutputSize, kOutputSize);
      Store(y[1], out + way * kLanes * kOutputSize + 16, kOutputSize);
    }
  }

  LK_INLINE static Blocks Input(const uint8_t* in, int way, int block) {
    return Load(in + way * kLanes * kInputSize + 16 * block, kInputSize);
  }
};

struct Stream {
  static constexpr size_t kInputSize = sizeof(uint32_t);
  static constexpr int kMaxWays = (kInFlight + 1) / 2;
  static constexpr int kRounds = 14;

  template <int kWays>
  LK_INLINE void Run(const uint8_t* in, uint8_t* out) const {
    constexpr uint32_t kOne[4] = {0, 0, 0, 1 << 24};
    Blocks s[2 * kWays];
    LK_UNROLL for (int way = 0; way < kWays; ++way) {
      s[2 * way] = Counters(reinterpret_cast<const uint32_t*>(in) + way * kLanes) ^ keys[0];
      s[2 * way + 1] = s[2 * way] ^ Broadcast(kOne);
    }
    LK_UNROLL for (int round = 1; round < kRounds; ++round) {
      LK_UNROLL for (Blocks& blocks : s) blocks = Round(blocks, keys[round]);
    }
    LK_UNROLL for (int i = 0; i < 2 * kWays; ++i) {
      Store(LastRound(s[i], keys[kRounds]), out + i / 2 * kLanes * kOutputSize + i % 2 * 16,
            kOutputSize);
    }
  }

  Blocks keys[kRounds + 1];
};

// Takes the inputs many registers at a time, then one register at a time, and pads the last.
template <typename Job>
void RunAll(const Job& job, const uint8_t* in, uint8_t* out, size_t count) {
  size_t done = 0;
  if constexpr (Job::kMaxWays > 1) {
    for (; count - done >= Job::kMaxWays * kLanes; done += Job::kMaxWays * kLanes) {
      job.template Run<Job::kMaxWays>(in + done * Job::kInputSize, out + done * kOutputSize);
    }
  }
  for (; count - done >= kLanes; done += kLanes) {
    job.template Run<1>(in + done * Job::kInputSize, out + done * kOutputSize);
  }
  if (kLanes == 1 || done == count) return;
  alignas(Blocks) uint8_t padded[kLanes * 64] = {};
  std::memcpy(padded, in + done * Job::kInputSize, (count - done) * Job::kInputSize);
  job.template Run<1>(padded, padded);
  std::memcpy(out + done * kOutputSize, padded, (count - done) * kOutputSize);
  explicit_bzero(padded, sizeof padded);
}

template <int kBlocks>
void HashAll(const uint8_t* in, uint8_t* out, size_t count) {
  RunAll(Haraka<kBlocks>(), in, out, count);
}

inline void StreamAll(const AesSchedule& schedule, const uint32_t* pieces, uint8_t* out,
                      size_t count) {
  Stream job;
  for (int i = 0; i <= Stream::kRounds; ++i) job.keys[i] = Broadcast(schedule.words + 4 * i);
  RunAll(job, reinterpret_cast<const uint8_t*>(pieces), out, count);
  explicit_bzero(&job, sizeof job);
}

// FIPS 197, section 5.2.
inline void ExpandKey(const uint8_t key[32], AesSchedule* schedule) {
  uint32_t* const w = schedule->words;
  std::memcpy(w, key, 32);
  for (int i = 8; i < 60; i += 4) {
    // ShiftRows does nothing to four equal columns, so a last round with no key is SubWord.
    const uint32_t columns[4] = {w[i - 1], w[i - 1], w[i - 1], w[i - 1]};
    Store(LastRound(Broadcast(columns), Blocks{}), reinterpret_cast<uint8_t*>(w + i), 0);
    uint32_t word = w[i];
    if (i % 8 == 0) word = (word >> 8 | word << 24) ^ (1U << (i / 8 - 1));
    for (int j = i; j < i + 4; ++j) w[j] = word ^= w[j - 8];
  }
}

constexpr AesKernel NamedKernel(const char* name) {
  return {name, ExpandKey, StreamAll, HashAll<2>, HashAll<4>};
}

#endif  // LEAFKEEP_CORE_SIMD_AES_INL_H_
