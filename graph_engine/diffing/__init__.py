"""Two graphs or two runs compared: in meaning, in rates, and conversation by conversation."""
