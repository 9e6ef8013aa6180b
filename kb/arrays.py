"""Arrays as typed blobs, in NumPy's documented .npy format and never pickled."""

from io import BytesIO
from typing import TYPE_CHECKING, Any

from sqlalchemy import Dialect, LargeBinary, TypeDecorator

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Array(TypeDecorator["NDArray[Any]"]):
    """NumPy is imported on first use, since most queries touch no array."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: "NDArray[Any] | None", dialect: Dialect) -> bytes:
        import numpy as np

        blob = BytesIO()
        np.save(blob, np.asarray(value), allow_pickle=False)
        return blob.getvalue()

    def process_result_value(self, value: Any, dialect: Dialect) -> "NDArray[Any]":
        import numpy as np

        array: NDArray[Any] = np.load(BytesIO(value), allow_pickle=False)
        return array
