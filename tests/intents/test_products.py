import numpy as np
import pytest

from intentrec.intents.products import Products, rounded


@pytest.mark.parametrize("seed", range(8))
def test_products_in_8_bits_are_near_those_in_floats(seed):
    draw = np.random.default_rng(seed)
    widths, rows = draw.integers(1, 900, 2), draw.integers(1, 300, 2)
    parts = [("first", slice(widths[0])), ("second", slice(widths[0], None))]
    matrices = [draw.normal(size=size).astype(np.float32) for size in zip(rows, widths, strict=True)]
    embedding = draw.normal(size=widths.sum()).astype(np.float32)
    products = Products(rounded("first", matrices[0]) | rounded("second", matrices[1]), parts)
    for found, matrix, (_, part) in zip(products(embedding), matrices, parts, strict=True):
        lengths = np.linalg.norm(matrix, axis=1) * np.linalg.norm(embedding[part])
        assert found / lengths == pytest.approx(matrix @ embedding[part] / lengths, abs=0.01)


def test_zeros_give_zero():
    products = Products(rounded("rows", np.array([[0, 0], [1, 0]], np.float32)), [("rows", slice(2))])
    assert products(np.ones(2, np.float32))[0] == pytest.approx([0, 1])
    assert products(np.zeros(2, np.float32))[0].tolist() == [0, 0]
