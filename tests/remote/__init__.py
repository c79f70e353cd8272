"""Followers behind `isocall serve`, on this machine."""
