"""What can be told from a message's words with no model: a whole-message command, and its language."""
