"""Where a model fails, and whether more rows or fewer columns would help. Only development rows are read."""
