version: 1
version: 1  # error[duplicate-key]: 'version' is already set on line 1
