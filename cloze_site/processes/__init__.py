"""The processes of a running site: a supervisor, web servers and workers."""
