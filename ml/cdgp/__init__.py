"""CDGP (Chiang, Wang and Fan, 2022): a candidate generator and a four-feature selector."""
