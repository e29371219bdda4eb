# Tests run the commands of these pages.
# So a guide that stops working fails a test.
exports_files(glob(["*.md"]))
