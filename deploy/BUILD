# The tarball, the Debian package, and an installation into any prefix.
# docs/install.md says what they hold.

CONTENTS = {
    "--c-verifier": [
        "//client/c:libleafkeep-verifier-c.so.1",
        "//client/c:verifier.h",
    ],
    "--monitoring": [
        "chart/monitoring/rules.yml",
        "chart/monitoring/dashboard.json",
    ],
    "--plugins": [
        "//client/openssl:leafkeep.so",
        "//client/pkcs11:libleafkeep-pkcs11.so",
    ],
    "--programs": [
        "//service:leafkeepd",
        "//cli:leafkeep",
    ],
    "--protos": ["//proto:files"],
    "--verifier": [
        "//core:verifier_archive",
        "//core:verifier.h",
    ],
}

INPUTS = glob([
    "package/*.py",
    "package/system/**",
]) + [file for files in CONTENTS.values() for file in files]

ARGUMENTS = " ".join([
    " ".join([option] + ["$({where}s %s)" % file for file in files])
    for option, files in CONTENTS.items()
])

genrule(
    name = "packages",
    srcs = INPUTS,
    outs = [
        "leafkeep.deb",
        "leafkeep.tar.gz",
    ],
    cmd = "python3 -B $(execpath package/package.py) --out $(RULEDIR) " + ARGUMENTS.format(where = "execpath"),
    tags = ["manual"],  # It compresses the programs and their libraries twice.
)

# tools/install runs it. It takes the prefix as an absolute path.
genrule(
    name = "install_script",
    srcs = INPUTS,
    outs = ["install.sh"],
    cmd = """echo '#!/bin/sh\nexec python3 -B deploy/package/package.py --prefix "$$1" %s' >$@""" % ARGUMENTS.format(where = "rootpath"),
)

sh_binary(
    name = "install",
    srcs = ["install.sh"],
    data = INPUTS,
    visibility = ["//tests/library:__pkg__"],
)
