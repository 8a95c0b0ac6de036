"""The agy program: its folders, settings, payloads and error texts."""
