"""What happens once the specs turn out to have an error: finding the rest, and showing them."""
