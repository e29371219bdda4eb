# The PKCS#11 3.2 module. docs/plugins.md describes it.
# It has one slot, whose token holds the keys that the daemon shows to the caller.

load("//client/plugin:plugin.bzl", "plugin")

cc_library(
    name = "module",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//base:version",
        "//client/plugin:der",
        "//client/plugin:fork_lock",
        "//client/plugin:held_key",
        "//client/plugin:outcome",
        "//client/plugin:public_key",
        "//client/plugin:spawn",
        "//core/schemes/lms:lms_params",
        "@deps//:pkcs11_headers",
    ],
)

plugin(
    name = "libleafkeep-pkcs11.so",
    entry_points = [
        "C_GetFunctionList",
        "C_GetInterface",
        "C_GetInterfaceList",
    ],
    library = ":module",
)
