"""What the model is told about selling, and the facts against which its replies are reviewed."""
