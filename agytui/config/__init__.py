"""`config.toml`, which the person edits and agytui only reads. One schema gives its keys, defaults and help."""
