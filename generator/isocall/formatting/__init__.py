"""Lays a YAML file out in the style of the shipped specs.

ruamel.yaml would do this, but it drops comments inside flow lists and overruns the width.
"""
