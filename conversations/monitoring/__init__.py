"""What staff are told of unasked: alerts, incidents, and what the model has cost today."""
