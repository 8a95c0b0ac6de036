"""A stand-in agy: Google's engine with a scripted model on loopback."""
