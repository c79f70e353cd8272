"""The policy as data: one report (report.py), built by build.py and shown in several formats."""
