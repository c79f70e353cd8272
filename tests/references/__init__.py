"""The specs and abi-db/ against sources that owe nothing to them."""
