"""The one download: tables, their codebook, the design and the plots."""
