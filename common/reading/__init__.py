"""Reading the files that people upload or send, within limits of size, memory and time."""
