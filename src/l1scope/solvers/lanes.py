"""The inner loops of the solvers: a sparse row against several weight vectors at once.

Weights have a row per feature, which fills one line of the processor's cache, and each number in it
is a lane. Numba does not vectorise across lanes by itself, so these loops are written in LLVM.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LINE_BYTES = 64
LANES = _LINE_BYTES // np.float32().nbytes


def zero_lines(count: int) -> np.ndarray:
    """Rows of zeros, each on a cache line of its own."""
    raw = np.zeros((count + 1) * _LINE_BYTES, dtype=np.uint8)
    start = -raw.ctypes.data % _LINE_BYTES
    return raw[start : start + count * _LINE_BYTES].reshape(count, _LINE_BYTES).view(np.float32)


def _cells(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[tuple[Any, ...]]:
    """Emit a loop over a row. Its body gets the cell's weights, its scaling, and a line to keep."""
    weights, columns, values, _, _, lanes, *emphasis = (
        context.make_array(kind)(context, builder, given).data
        if isinstance(kind, types.Array)
        else None
        for kind, given in zip(signature.args, args, strict=True)
    )
    assert signature.args[0].dtype == signature.args[5].dtype == types.float32
    line = ir.VectorType(ir.FloatType(), LANES)
    weights, lanes = (builder.bitcast(one, line.as_pointer()) for one in (weights, lanes))
    kept = cgutils.alloca_once_value(builder, builder.load(lanes, align=4))
    with cgutils.for_range(builder, args[4], start=args[3]) as loop:
        column = builder.load(builder.gep(columns, [loop.index]))
        factors = [
            builder.load(builder.gep(array, [index]))
            for array, index in zip([values, *emphasis], [loop.index, column], strict=False)
            if array is not None
        ]

        def scaled(numbers: Any) -> Any:
            if not factors:
                return numbers
            factor = reduce(builder.fmul, factors)
            first = builder.insert_element(line(None), factor, ir.IntType(32)(0))
            everywhere = ir.VectorType(ir.IntType(32), LANES)(None)
            return builder.fmul(numbers, builder.shuffle_vector(first, first, everywhere))

        yield builder.gep(weights, [column]), scaled, kept
    builder.store(builder.load(kept), lanes, align=4)


def _gather(
    _: Any, weights: Any, columns: Any, values: Any, start: Any, stop: Any, lanes: Any
) -> Any:
    """`lanes += values[start:stop] @ weights[columns[start:stop]]`. `values` of None are all 1."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for cell, scaled, total in _cells(context, builder, signature, args):
            added = scaled(builder.load(cell, align=4))
            builder.store(builder.fadd(builder.load(total), added), total)

    return types.none(weights, columns, values, types.intp, types.intp, lanes), generate


def _scatter(
    _: Any,
    weights: Any,
    columns: Any,
    values: Any,
    start: Any,
    stop: Any,
    lanes: Any,
    emphasis: Any,
) -> Any:
    """`weights[columns[start:stop]] += outer(values[start:stop], lanes)`.

    Unless `emphasis` is None, each value is multiplied by that of its column.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for cell, scaled, change in _cells(context, builder, signature, args):
            added = scaled(builder.load(change))
            builder.store(builder.fadd(builder.load(cell, align=4), added), cell, align=4)

    return types.none(weights, columns, values, types.intp, types.intp, lanes, emphasis), generate


# These can be called from compiled functions only, on C-contiguous arrays, with float32 numbers.
gather: Any = intrinsic(_gather)
scatter: Any = intrinsic(_scatter)
