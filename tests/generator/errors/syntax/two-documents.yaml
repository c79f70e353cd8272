version: 1
---
version: 1  # error[syntax]: a second document starts here; give it its own file
