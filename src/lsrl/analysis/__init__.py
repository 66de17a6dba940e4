"""What is done with a model: prediction, groups, comparison, calibration, saving and loading."""
