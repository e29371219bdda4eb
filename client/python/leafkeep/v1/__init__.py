"""The messages and stubs of the API, which tools/generate-clients writes."""
