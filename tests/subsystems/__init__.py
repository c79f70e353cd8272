"""Each family of calls under a monitor: what works, and what fails closed."""
