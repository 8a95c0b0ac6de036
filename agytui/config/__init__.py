"""`config.toml`, which belongs to the person. One schema gives its keys, defaults and help."""
