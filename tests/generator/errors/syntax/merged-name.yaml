calls:
  <<: [read]  # error[syntax]: '<<' merges only mappings
