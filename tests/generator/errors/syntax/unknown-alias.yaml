headers: *nowhere  # error[syntax]: no anchor '&nowhere' comes before this alias
