exports_files(glob([
    "*.cc",
    "*.h",
]))
