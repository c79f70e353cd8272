version: !!python/object/apply:os.getpid []
# ^ error[syntax]: tags are not read; put text with '!' in quotes
