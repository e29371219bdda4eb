"""Counts the instructions of one verification on 64-bit Arm, and prints them as JSON.

qemu cannot say how long they would take. Run it through bench/run.
"""

import json
import subprocess

from stand import BIN

PROGRAM = str(BIN.parent / "bazel-aarch64-bin/bench/repeat_verify")
SETS = ("LMS-SHA256_M32_H10_W4", "LMS-SHAKE_M32_H10_W4")
QEMU = ["qemu-aarch64", "-cpu", "max"]


def instructions(algorithm: str, mask: str, sample: bytes, count: int) -> int:
    """With these options qemu logs a line for each instruction."""
    tracing = ["-singlestep", "-d", "nochain,exec"]
    command = [*QEMU, *tracing, PROGRAM, algorithm, mask, str(count)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as qemu:
        assert qemu.stdin is not None and qemu.stderr is not None
        qemu.stdin.write(sample)
        qemu.stdin.close()
        lines = int(subprocess.check_output(["wc", "--lines"], stdin=qemu.stderr))
    if qemu.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} failed")
    return lines


def measure(algorithm: str) -> dict[str, int]:
    sample = subprocess.check_output([*QEMU, PROGRAM, algorithm])
    return {
        mask: instructions(algorithm, mask, sample, 2) - instructions(algorithm, mask, sample, 1)
        for mask in ("auto", "portable")
    }


if __name__ == "__main__":
    print(json.dumps({algorithm: measure(algorithm) for algorithm in SETS}, indent=1))
