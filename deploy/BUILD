# The tarball and the Debian package. docs/install.md says what they hold.

SYSTEM_FILES = glob(["package/system/**"])

genrule(
    name = "packages",
    srcs = SYSTEM_FILES + [
        "chart/monitoring/dashboard.json",
        "chart/monitoring/rules.yml",
        "//cli:leafkeep",
        "//proto:files",
        "//service:leafkeepd",
    ],
    outs = [
        "leafkeep.deb",
        "leafkeep.tar.gz",
    ],
    cmd = """
        python3 -B $(execpath package/package.py) --out $(RULEDIR) \\
            --programs $(execpath //service:leafkeepd) $(execpath //cli:leafkeep) \\
            --protos $(execpaths //proto:files) \\
            --monitoring $(execpath chart/monitoring/rules.yml) \\
                $(execpath chart/monitoring/dashboard.json)
    """,
    tags = ["manual"],  # It compresses the programs and their libraries twice.
    tools = [
        "package/bundle.py",
        "package/package.py",
    ],
)
