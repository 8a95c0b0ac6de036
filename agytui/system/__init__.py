"""All that differs between Linux, macOS and Windows. No other module asks which one it runs on."""
