# Tests compile and run the programs and commands of these pages.
# So an example that stops working fails a test.

package(default_visibility = ["//tests:__subpackages__"])

exports_files(glob(["*.md"]))

[
    genrule(
        name = page + "_example",
        srcs = [page + ".md"],
        outs = [page + "_example.cc"],
        cmd = "sed -n '/^```cpp$$/,/^```$$/{/^```/!p}' $< >$@",
    )
    for page in ("clients", "verifier")
]

genrule(
    name = "verifier_example_in_c",
    srcs = ["verifier.md"],
    outs = ["verifier_example.c"],
    cmd = "sed -n '/^```c$$/,/^```$$/{/^```/!p}' $< >$@",
)
