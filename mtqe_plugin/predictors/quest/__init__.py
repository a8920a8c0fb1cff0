"""The `quest` predictor: the black-box features of QuEst (Specia et al. 2013) and an SVR."""
