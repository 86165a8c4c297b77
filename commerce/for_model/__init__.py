"""What the model is told about selling, what its tools tell the customer, and the facts that back its replies."""
