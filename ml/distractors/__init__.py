"""The default and open profiles: pool candidates, rank them, and choose a set that is wrong."""
