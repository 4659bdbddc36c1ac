"""What a model is, its calibration, and the catalogue of families."""
