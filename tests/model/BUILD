# The model-based test of custody. The Spin models beside it are run by ./check.
# It searches the product's operations on stores in memory, and real daemons, for a leaf that signs twice.

load("//tools:package.bzl", "joined_library")

package(default_testonly = True)

cc_test(
    name = "moves_test",
    size = "small",
    srcs = ["moves_test.cc"],
    deps = [
        "//storage/custody",
        "//storage/rules",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "judge",
    srcs = ["judge.cc"],
    hdrs = [
        "judge.h",
        "system.h",
    ],
    deps = ["//storage/types"],
)

cc_library(
    name = "search",
    srcs = [
        "main.cc",
        "runner.cc",
        "runner.h",
        "situation.h",
        "steps.cc",
        "steps.h",
    ],
    deps = [
        ":judge",
        "//proto:approval_id",
        "@deps//:absl",
    ],
)

# The product's operations on stores in memory.
joined_library(
    name = "process",
    srcs = [
        "memory_database.cc",
        "memory_witness.cc",
        "process.cc",
        "toy.cc",
    ],
    hdrs = [
        "memory_stores.h",
        "process.h",
        "toy.h",
    ],
    deps = [
        ":judge",
        "//core:algorithm",
        "//core:signer",
        "//storage/custody",
        "//storage/keys",
        "//storage/ledger",
        "//storage/rules",
        "//storage/witness",
        "@deps//:absl",
    ],
)

cc_library(
    name = "pure_system",
    srcs = ["pure_system.cc"],
    deps = [
        ":process",
        ":search",
        "//storage/custody",
        "//storage/maintenance",
        "@deps//:absl",
    ],
    alwayslink = True,
)

cc_test(
    name = "pure_test",
    args = ["--sequences=100000"],
    deps = [":pure_system"],
)

cc_test(
    name = "real_test",
    size = "large",
    srcs = ["real_system.cc"],
    args = ["--operations=200"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    data = ["//service:leafkeepd"],
    deps = [
        ":judge",
        ":search",
        "//tests/harness:authority",
        "//tests/harness:client",
        "//tests/harness:system",
        "@deps//:absl",
    ],
)

cc_library(
    name = "sites_search",
    srcs = ["sites_search.cc"],
    hdrs = ["sites.h"],
    deps = [
        ":judge",
        "@deps//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "pure_sites",
    srcs = ["pure_sites.cc"],
    deps = [
        ":process",
        ":sites_search",
        "//storage/maintenance",
        "//storage/rules",
        "//storage/sites",
        "@deps//:absl",
    ],
    alwayslink = True,
)

cc_test(
    name = "pure_sites_test",
    args = ["--sequences=100000"],
    deps = [":pure_sites"],
)

# Run tests/custody/install-tools first.
cc_test(
    name = "real_sites_test",
    size = "large",
    srcs = ["real_sites.cc"],
    args = ["--sequences=9"],
    tags = [
        "manual",
        "tools",
    ],
    deps = [
        ":sites_search",
        "//tests/harness:oracle",
        "//tests/sites:site",
    ],
)

# Each of these edits takes one rule out of the state machine, and the search must then find a reused
# leaf, or a call that was not approved. The edited file comes first in the link, so the linker leaves the original out.
WITHOUT = {
    "addressee": (
        "range_moves",
        ["s/named_witness == witness/named_witness == witness || true/"],
    ),
    "advance_rounding": (
        "mark_moves",
        ["s/step = row.advance_step/step = 1/"],
    ),
    "anchoring_check": (
        "mark_moves",
        [
            "s/if (version.row.generated()) RETURN_IF_ERROR(CheckMark(version));//",
            "s/if (!IsConfirmed(version)) {/if (version.stateless) {/",
        ],
    ),
    "approver_rights": (
        "approval_moves",
        ["s/ && it.quorum.may_approve(approver)//"],
    ),
    "closing": (
        "operation",
        ["s/if (request.stage == ApprovalStage::kOpen) continue/if (request.id != 0) continue/"],
    ),
    "existing_mark": (
        "mark_moves",
        ["s/mark.attempt_tagged = true;/& mark.current = true;/"],
    ),
    "hand_over_check": (
        "range_moves",
        ["0,/CheckMark(version)/s//CheckAgreement(version)/"],
    ),
    "leaves_between_ranges": (
        "range_moves",
        ["/SkipTo(version, first, Gap::kElsewhere)/d"],
    ),
    "levels_check": (
        "import_range",
        ["s/used && !claim.levels_known/false/"],
    ),
    "pending_rules": (
        "mark_moves",
        [
            "s/if (!version.row.generated()) return ReseedPending/if (version.row.failed()) return ReseedPending/",
            "/SkipTo(version, mark.next_leaf, Gap::kLost)/d",
        ],
    ),
    "pending_stamps": (
        "mark_moves",
        ["s/version.row_current() && mark.next_leaf >= row.next_leaf/version.row_current()/"],
    ),
    "recall": (
        "mark_moves",
        ["s/if (mark.condition == Mark::kDamaged || (mark.generated()/if (true || (mark.generated()/"],
    ),
    "reseed_stamps": (
        "mark_moves",
        [
            "s/return version.row_current() || mark.current/return version.row.stamped_beside != 0 || mark.current/",
            "/One sweep beside the real witness/d",
        ],
    ),
    "retirement": (
        "pairing",
        ["s/witness.retired |= /witness.retired \\&= /"],
    ),
    "witness_first": (
        "operation",
        [
            "s/  RETURN_IF_ERROR(WriteWitness(what));/  if (!what.batch) &/",
            "s/  RETURN_IF_ERROR(Commit());/& if (what.batch) RETURN_IF_ERROR(WriteWitness(what));/",
            "s/  return \\*granted_ ?/  return *std::exchange(granted_, true) ?/",
        ],
    ),
    "whole_top_leaves": (
        "range_moves",
        ["s/if (!layout.layered) return next_leaf/if (layout.per_top_leaf > 0) return next_leaf/"],
    ),
    "shadow": (
        "shadow_moves",
        ["/mark.next_leaf = shadow.next_leaf/d"],
    ),
    "stamps": (
        "mark_moves",
        ["s/return version.row_current() ||/return true || version.row_current() ||/"],
    ),
    "shard_rounding": (
        "import_range",
        ["s|leaf_limit = end / step . step|leaf_limit = end|"],
    ),
}

PACKAGES = {
    "approval_moves": "//storage/approvals",
    "operation": "//storage/custody",
}

[
    (
        genrule(
            name = "without_" + rule,
            srcs = ["%s:%s.cc" % (
                PACKAGES.get(file, "//storage/rules"),
                file,
            )],
            outs = ["without_%s.cc" % rule],
            cmd = "cp $< $@" + "".join([
                " && cp $@ $@.old && sed -i '%s' $@ && ! cmp -s $@ $@.old && rm $@.old" % edit
                for edit in edits
            ]),
        ),
        cc_test(
            name = "without_%s_test" % rule,
            srcs = ["without_%s.cc" % rule],
            args = [
                "--sequences=1000000",
                "--expect=" + ("unapproved" if rule in ("approver_rights", "closing") else "reuse"),
            ],
            deps = [
                ":pure_sites" if file == "range_moves" or rule == "anchoring_check" else ":pure_system",
                PACKAGES.get(file, "//storage/rules"),
                "@deps//:absl",
            ],
        ),
    )
    for rule, (file, edits) in WITHOUT.items()
]
