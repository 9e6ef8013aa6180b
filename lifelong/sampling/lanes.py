"""Sixteen float32 lanes as a numba value.

The operations are generic LLVM vector code, which compiles to whatever the processor has.
"""

import inspect
import operator
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

LANES = 16

_CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_FUSED = ("contract",)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="float32x16")


_lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def lane_rows(rows: int, topics: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros that start on a cache line, with each row padded to whole vectors."""
    width = -(-topics // LANES) * LANES
    memory = np.zeros(rows * width + _CACHE_LINE, dtype)
    skip = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[skip : skip + rows * width].reshape(rows, width)


def _operation(
    result: Any, *parameters: Any, name: Any = None
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Let kernels call `emit(builder, *values)` without its builder. Arrays arrive as addresses."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typed(*given: Any) -> Any:
            if name and given != parameters:
                return None
            pairs = zip(parameters, given, strict=True)
            return result(*(found if kind is types.Array else kind for kind, found in pairs))

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return emit(builder, *values) or context.get_dummy_value()

        vars(typed)["pysig"] = inspect.signature(partial(emit, None))
        type_callable(name or emit)(lambda context: typed)
        lower_builtin(name or emit, *parameters)(generate)
        return emit

    return define


def _address(builder: Any, array: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), _FLOATS.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, picks: Iterable[int]) -> Any:
    return builder.shuffle_vector(first, second, _INTS(list(picks)))


def _repeat(builder: Any, scalar: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(scalar.type, LANES)(None), scalar, _INT(0))
    return _shuffle(builder, vector, vector, [0] * LANES)


for _name, _emit in [
    (operator.add, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED)),
    (operator.sub, lambda builder, a, b: builder.fsub(a, b)),
    (operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_FUSED)),
    (operator.truediv, lambda builder, a, b: builder.fdiv(a, b)),
]:
    _operation(_lanes, _lanes, _lanes, name=_name)(_emit)


@_operation(_lanes, types.Array, types.intp)
def load(builder: Any, array: Any, offset: Any) -> Any:
    """Sixteen values of a contiguous float32 array, from a flat offset."""
    return builder.load(_address(builder, array, offset), align=4)


@_operation(_lanes, types.Array, types.intp)
def load_counts(builder: Any, array: Any, offset: Any) -> Any:
    """Sixteen values of a contiguous unsigned integer array, from a flat offset."""
    counts = ir.VectorType(array.type.pointee, LANES)
    address = builder.bitcast(builder.gep(array, [offset]), counts.as_pointer())
    return builder.uitofp(builder.load(address, align=1), _FLOATS)


@_operation(types.void, types.Array, types.intp, _lanes)
def store(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, offset), align=4)


@_operation(types.void, types.Array, types.intp)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """Start to bring the value at a flat offset into the cache."""
    address = builder.bitcast(builder.gep(array, [offset]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, _INT(0), _INT(3), _INT(1)])


@_operation(_lanes, types.float32)
def splat(builder: Any, value: Any) -> Any:
    return _repeat(builder, value)


@_operation(_lanes)
def lane_numbers(builder: Any) -> Any:
    return _FLOATS([float(i) for i in range(LANES)])


@_operation(_lanes, _lanes, _lanes, _lanes, _lanes)
def where_equal(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("==", left, right), then, otherwise)


@_operation(types.uint64, types.uint64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The position of the lowest set bit, of which there must be one."""
    return builder.cttz(bits, ir.IntType(1)(1))


@_operation(types.uint64, types.uint64)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_operation(_lanes, _lanes)
def total(builder: Any, lanes: Any) -> Any:
    """The sum of all lanes, in every lane."""
    for stride in (1, 2, 4, 8):
        picks = (i ^ stride for i in range(LANES))
        lanes = builder.fadd(lanes, _shuffle(builder, lanes, lanes, picks))
    return lanes


@_operation(types.uint64, _lanes, _lanes)
def unequal_bits(builder: Any, left: Any, right: Any) -> Any:
    """A set bit for each lane that differs, the first lane lowest."""
    bits = builder.bitcast(builder.fcmp_ordered("!=", left, right), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_operation(_lanes, _lanes, _lanes, _lanes, _lanes)
def where_at_most(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<=", left, right), then, otherwise)


@_operation(_lanes, types.Array, _lanes)
def gather(builder: Any, array: Any, offsets: Any) -> Any:
    """The values at sixteen flat offsets."""
    offsets, found = builder.fptosi(offsets, _INTS), _FLOATS(None)
    for i in map(_INT, range(LANES)):
        value = builder.load(builder.gep(array, [builder.extract_element(offsets, i)]))
        found = builder.insert_element(found, value, i)
    return found


@_operation(types.UniTuple(_lanes, 2), types.Array, types.intp, types.intp, _lanes)
def draw_from_rows(builder: Any, array: Any, offset: Any, stride: Any, uniforms: Any) -> Any:
    """Draw a column from each of 16 rows of weights; also give how far into it each draw fell.

    The rows lie in four runs of four, `stride` apart. Transposed, their running sums and
    comparisons take one instruction per column.
    """
    runs = accumulate([offset, stride, stride, stride], builder.add)
    offsets = (builder.add(run, run.type(i * LANES)) for run in runs for i in range(4))
    rows = [load(builder, array, at) for at in offsets]
    *bounds, last = accumulate(_transposed(builder, rows), builder.fadd)
    point = builder.fmul(last, uniforms)
    column = below = _FLOATS(None)
    for half in (8, 4, 2, 1):
        upper = partial(where_at_most, builder, bounds[half - 1], point)
        column = upper(builder.fadd(column, _FLOATS(float(half))), column)
        below = upper(bounds[half - 1], below)
        bounds = list(map(upper, bounds[half:], bounds))
    return cgutils.pack_array(builder, [column, builder.fsub(point, below)])


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    for stride in (1, 2, 4, 8):
        low = [LANES + i - stride if i & stride else i for i in range(LANES)]
        for upper in (i for i in range(LANES) if not i & stride):
            pair = rows[upper], rows[upper + stride]
            rows[upper] = _shuffle(builder, *pair, low)
            rows[upper + stride] = _shuffle(builder, *pair, (i + stride for i in low))
    return rows
