# The numbered migrations of the database and of the PostgreSQL witness.
# A released one is never edited.

STORES = [
    "database",
    "witness",
]

# Turns each store's migrations, in order, into a list of C++ string literals.
[
    genrule(
        name = store,
        srcs = glob([store + "_*.sql"]),
        outs = [store + ".inc"],
        cmd = """for file in $(SRCS); do echo 'R"sql('; cat $$file; echo ')sql",'; done > $@""",
    )
    for store in STORES
]

cc_library(
    name = "schema",
    textual_hdrs = [store + ".inc" for store in STORES],
    visibility = ["//storage/postgres:__pkg__"],
)
