headers: [a.h
version: 1  # error[syntax]: did not find expected ',' or ']' while parsing a flow sequence that starts on line 1
