"""Training: the heterograph, the neural models and the blend."""

import warnings

# PyG calls it on import; there is nothing that a user could do about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")
warnings.filterwarnings("ignore", "Initializing zero-element tensors")  # a block that the data lacks has no columns
