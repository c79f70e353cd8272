"""The installed package, and its use in somebody else's project and CI."""
