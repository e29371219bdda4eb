# The gRPC API, and its limits.
# Include its generated headers as "leafkeep/v1/NAME.pb.h".

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//client:__pkg__",
    "//service:__subpackages__",
    "//tests:__subpackages__",
])

SERVICES = [
    "leafkeep/v1/key_service",
    "leafkeep/v1/signing_service",
]

API = ["leafkeep/v1/resources"] + SERVICES

ERRORS = [
    "google/rpc/error_details",
    "google/rpc/status",
]

filegroup(
    name = "files",
    srcs = [name + ".proto" for name in API],
    visibility = ["//:__subpackages__"],
)

genrule(
    name = "sources",
    srcs = [":files"] + ["@deps//:" + name + ".proto" for name in ERRORS],
    outs = [name + suffix for name in API + ERRORS for suffix in (".pb.h", ".pb.cc")] +
           [name + suffix for name in SERVICES for suffix in (".grpc.pb.h", ".grpc.pb.cc")],
    cmd = """
        protoc="$(execpath @deps//:protoc) -Iproto -Iexternal/deps"
        $$protoc --cpp_out=$(RULEDIR) {messages}
        $$protoc --plugin=protoc-gen-grpc=$(execpath @deps//:grpc_cpp_plugin) \\
            --grpc_out=$(RULEDIR) {services}
    """.format(
        messages = " ".join([name + ".proto" for name in API + ERRORS]),
        services = " ".join([name + ".proto" for name in SERVICES]),
    ),
    tools = [
        "@deps//:grpc_cpp_plugin",
        "@deps//:protoc",
    ],
)

cc_library(
    name = "messages",
    srcs = [name + ".pb.cc" for name in API],
    hdrs = [name + ".pb.h" for name in API],
    includes = ["."],
    visibility = ["//visibility:public"],
    deps = ["@deps//:protobuf"],
)

# google.rpc.Status and ErrorInfo, which carry an error's reason.
cc_library(
    name = "errors",
    srcs = [name + ".pb.cc" for name in ERRORS],
    hdrs = [name + ".pb.h" for name in ERRORS],
    includes = ["."],
    deps = ["@deps//:protobuf"],
)

cc_library(
    name = "services",
    srcs = [name + ".grpc.pb.cc" for name in SERVICES],
    hdrs = [name + ".grpc.pb.h" for name in SERVICES],
    deps = [
        ":messages",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "limits",
    hdrs = ["api_limits.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "algorithm_message",
    srcs = ["algorithm_message.cc"],
    hdrs = ["algorithm_message.h"],
    deps = [
        ":messages",
        "//core:algorithm",
    ],
)

cc_library(
    name = "labels",
    srcs = ["labels.cc"],
    hdrs = ["labels.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":limits",
        "//core:status",
        "@deps//:absl",
    ],
)

cc_library(
    name = "approval_id",
    hdrs = ["approval_id.h"],
    visibility = ["//visibility:public"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "request_id",
    hdrs = ["request_id.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":limits",
        "//core:status",
        "@deps//:absl",
    ],
)
