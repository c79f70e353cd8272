calls:
  7: {}  # error[syntax]: a key must be a name; put it in quotes
