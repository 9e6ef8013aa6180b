"""Agreement between topics and people's labels."""

from collections.abc import Sequence

import numpy as np

from lifelong.arrays import Floats, Ints

FOLDS = 5


def leading_topics(weights: Floats) -> Ints:
    """Each row's heaviest topic. Rows without a known word form a cluster of their own."""
    return np.where(weights.any(axis=1), weights.argmax(axis=1), -1)


def nmi(clusters: Ints, labels: Sequence[str]) -> float:
    """Mutual information over the mean of the two entropies, from 0 to 1."""
    table = _contingency(clusters, labels)
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return max(0.0, 2 * (apart - _entropy(table)) / apart) if apart else 1.0


def purity(clusters: Ints, labels: Sequence[str]) -> float:
    """The share of rows that carry their cluster's commonest label."""
    return float(_contingency(clusters, labels).max(axis=1).sum() / len(labels))


def svm_accuracy(weights: Floats, labels: Sequence[str]) -> float:
    """A linear SVM's cross-validated accuracy at telling the label from the topic weights."""
    from sklearn.svm import LinearSVC

    classes = np.unique(labels, return_inverse=True)[1]
    shuffled = np.random.default_rng(0).permutation(len(classes))
    folds = np.empty(len(classes), int)
    folds[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(folds)) % FOLDS
    guesses = np.empty_like(classes)
    for fold in np.unique(folds):
        tested = folds == fold
        known = classes[~tested]
        if len(set(known)) == 1:
            guesses[tested] = known[0]
            continue
        machine = LinearSVC(dual=False).fit(weights[~tested], known)
        guesses[tested] = machine.predict(weights[tested])
    return float(np.mean(guesses == classes))


def _contingency(clusters: Ints, labels: Sequence[str]) -> Ints:
    rows, columns = (np.unique(values, return_inverse=True)[1] for values in (clusters, labels))
    table = np.zeros((rows.max() + 1, columns.max() + 1), np.int64)
    np.add.at(table, (rows, columns), 1)
    return table


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))
