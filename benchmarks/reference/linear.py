"""Galli's baselines (3.2): features of a whole sentence under a linear SVM, its cost found by grid search."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from intentrec.bench.protocols import Predictor, System, by_intent
from intentrec.formats import Row
from intentrec.report.metrics import Prediction

from . import features

# scikit-learn's own pattern would drop "I" and "a".
_WORD = r"\w+"


def svm(*parts) -> System:
    def train(rows: Sequence[Row]) -> Predictor:
        costs, folds = {"C": [0.1, 1, 10]}, KFold(3, shuffle=True, random_state=0)
        search = GridSearchCV(LinearSVC(random_state=0), costs, cv=folds)
        return _fit(make_pipeline(make_union(*map(clone, parts)), search), rows)

    return train


def grouped_tfidf(rows: Sequence[Row]) -> Predictor:
    """Term weights come from one document an intent."""
    documents = [" ".join(row.text for row in group) for group in by_intent(rows).values()]
    return svm(FrozenEstimator(tfidf().fit(documents)))(rows)


def logistic(rows: Sequence[Row]) -> Predictor:
    return _fit(make_pipeline(mean_of(features.own_tokens), LogisticRegression(C=100, max_iter=1000)), rows)


def bag(longest: int = 1):
    return CountVectorizer(token_pattern=_WORD, ngram_range=(1, longest), binary=True)


def tfidf(words: int = 1, terms: int = 1024):
    return TfidfVectorizer(token_pattern=_WORD, ngram_range=(words, words), max_features=terms)


def mean_of(encode: features.Encode, *, standardized: bool = False):
    """The mean over tokens, at unit length."""
    mean = FunctionTransformer(lambda texts: np.stack([tokens.mean(0) for tokens in encode(texts)]))
    return make_pipeline(mean, StandardScaler() if standardized else None, Normalizer())


def _fit(pipeline, rows: Sequence[Row]) -> Predictor:
    """None is one more class."""
    pipeline.fit([row.text for row in rows], [row.intent or "" for row in rows])
    return lambda texts: [Prediction(str(name) or None) for name in pipeline.predict(texts)]
