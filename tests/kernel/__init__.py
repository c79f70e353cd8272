"""The specs against the running kernel.

scenarios/ makes real calls, harness/ checks each against the generated code, and results.py and
reach.py judge what it prints. A new call needs one line in a scenario.
"""
