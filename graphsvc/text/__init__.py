"""Text encoders, applied alike in training and serving."""
