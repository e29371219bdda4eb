"""Compiler options that a primitive needs in every one of its kernels."""

# Keeps the order of a round's sums.
SHA2_COPTS = ["-fno-tree-reassoc"]

# The rounds are ordered to keep few values alive. Left alone, GCC undoes that and spills.
KECCAK_COPTS = ["-fno-tree-pre", "-fno-tree-reassoc", "-fsched-pressure", "-fschedule-insns"]

# For a kernel that keeps its state in memory, and is fastest in the order in which it is written.
IN_ORDER_COPTS = ["-fno-schedule-insns2", "-falign-loops=64"]
