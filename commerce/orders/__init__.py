"""From a quote, through the customer's yes, to a delivered order."""
