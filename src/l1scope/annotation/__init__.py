"""From a corpus to its tokens: spaCy pipelines, and the cache of what they gave.

Workers import `parsing`, so neither it nor this file imports Polars or Numba.
"""
