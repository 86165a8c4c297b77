"""What must hold for a sale to be quoted or confirmed: its options, address, time, cash and the customer's yes."""
