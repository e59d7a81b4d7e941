"""The published face sets, which are known by their file names.

Each module but ORL's has the `PATTERN` of those names, and `read(files, size, tight)`. A set with
only one framing ignores `tight`.
"""
