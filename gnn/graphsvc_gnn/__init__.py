"""Training: the heterograph, the neural models and the blend."""
