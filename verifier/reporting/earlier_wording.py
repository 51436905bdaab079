"""The assumptions that records of 0.1.0 and 0.2.0 word differently, each with its present wording."""

REWORDED = {
    "A prior from counts is a plug-in estimate. The sample sizes and the sensitivity say what it can support.": (
        "Class shares that are estimated from counts have sampling error, which grows with the sensitivity."
    ),
    "Different entity names are independent entities.": (
        "Rows with different entity names belong to different, statistically independent entities."
    ),
    "Each score is the rounding of its value on one and the same test set, and is no mean over folds.": (
        "All the scores were computed on the same test set and then rounded. None is a mean over folds."
    ),
    "Errors at nearby origins share training data, and may share label windows, so they are not independent.": (
        "Forecasts at nearby origins share training data and may overlap, so their errors are not independent."
    ),
    "Points are independent, and the scores within a stratum are alike in the source and the target.": (
        "Points are independent, and each stratum's scores have the same distribution in the source and the target."
    ),
    "The calibration points are independent of each other, of the test point, and of the fitting of the score.": (
        "The calibration points are independent of each other, of the test point, and of the model's training data."
    ),
    "The input given the class, P(X | Y), is the same in the source and the target.": (
        "Within each class, the features have the same distribution P(X | Y) in the source and the target."
    ),
    "The label given the input, P(Y | X), is the same in the source and the target.": (
        "For the same features, the label has the same distribution P(Y | X) in the source and the target."
    ),
    "The risk is that of the development process. It is no independent test of the final model.": (
        "The risk describes the procedure that chooses and fits a model. It is not a test of the final model."
    ),
    "The units were drawn by the stated design. The pool is fixed, and nothing is said beyond it.": (
        "The units were drawn by the stated design. The results describe this population, and no wider one."
    ),
    "The weights are the true density ratio. Estimated weights can lose coverage, up to their total variation.": (
        "The weights are the true density ratio. With estimated weights, the coverage can fall short by up to "
        "the total variation distance between the target and the reweighted source."
    ),
    "This is the plain statistic, which is above zero by chance alone. It comes with no p-value.": (
        "The statistic is not corrected for sampling noise, so chance alone puts it above zero. It has no p-value."
    ),
}
