version: "1"  # error[version]: 'version' must be the number 1, without quotes
