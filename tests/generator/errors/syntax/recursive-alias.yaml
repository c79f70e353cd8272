headers: &loop [*loop]  # error[syntax]: no anchor '&loop' comes before this alias
