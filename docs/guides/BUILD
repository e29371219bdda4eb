# Tests run the commands of these pages.
exports_files(glob(["*.md"]))
