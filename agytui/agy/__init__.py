"""The agy program: its process, its two protocols, its settings, payloads and error texts."""
