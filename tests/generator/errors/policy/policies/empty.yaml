doc: A policy without rules.  # error[missing-key]: the file needs 'rules'
